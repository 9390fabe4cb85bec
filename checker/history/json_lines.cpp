#include "checker/history/json_lines.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <system_error>

#include "checker/history/datum.hpp"
#include "checker/history/plain_line.hpp"

namespace heddle::history {
namespace {

namespace dom = simdjson::dom;

/// Up to here, a double holds every integer.
constexpr std::int64_t exact = std::int64_t{1} << 53U;

/// Tools with one type of number write 3 as 3.0.
std::optional<std::int64_t> whole_number(dom::element element) {
  if (element.type() == dom::element_type::INT64) return element.get_int64().value_unsafe();
  if (element.type() != dom::element_type::DOUBLE) return std::nullopt;
  const double number = element.get_double().value_unsafe();
  if (std::abs(number) > exact || number != std::trunc(number)) return std::nullopt;
  return static_cast<std::int64_t>(number);
}

Datum datum_of(dom::element element) {
  if (const auto number = whole_number(element)) return {.kind = Datum::Kind::Integer, .integer = *number};
  if (element.is_string())
    return {.kind = Datum::Kind::String, .text = std::string(element.get_string().value_unsafe())};
  Datum result;
  if (dom::array array; element.get(array) == simdjson::SUCCESS) {
    result.kind = Datum::Kind::Sequence;
    for (const dom::element item : array) result.items.push_back(datum_of(item));
  } else if (dom::object object; element.get(object) == simdjson::SUCCESS) {
    result.kind = Datum::Kind::Map;
    for (const auto [key, value] : object) {
      result.items.push_back({.kind = Datum::Kind::String, .text = std::string(key)});
      result.items.push_back(datum_of(value));
    }
  } else {
    result.text = element.is_null() ? "nil" : simdjson::minify(element);
  }
  return result;
}

/// An integer that sorts as the number does.
Time ordered(double number) {
  const auto bits = std::bit_cast<Time>(std::abs(number));
  return number < 0 ? -bits : bits;
}

enum class Field : std::uint8_t { Process, Op, Value, Call, Return, Result, Key };
constexpr std::array<std::string_view, 7> field_names{"process", "op",     "value", "call",
                                                      "return",  "result", "key"};

std::optional<Field> field_named(std::string_view key) {
  if (key == "process") return Field::Process;
  if (key == "op") return Field::Op;
  if (key == "value") return Field::Value;
  if (key == "call") return Field::Call;
  if (key == "return") return Field::Return;
  if (key == "result") return Field::Result;
  if (key == "key") return Field::Key;
  return std::nullopt;
}

class Reader {
 public:
  explicit Reader(History& history) : history_(history), plain_(history.type) {
    if (parser_.allocate(simdjson::dom::MINIMAL_DOCUMENT_CAPACITY, max_nesting) != simdjson::SUCCESS) {
      throw std::bad_alloc();
    }
  }

  /// The text is whole lines, and has simdjson's padding of blanks somewhere behind it.
  void read(std::string_view text) {
    for (; !text.empty(); ++line_) {
      Operation operation{.line = line_};
      if (const char* const next =
              fractions_ ? nullptr : plain_.read(&text.front(), operation, history_.symbols)) {
        record(history_, operation);
        text.remove_prefix(static_cast<std::size_t>(next - &text.front()));
        continue;
      }
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      read_line(line);
    }
  }

  [[nodiscard]] std::uint32_t line() const { return line_; }

 private:
  void read_line(std::string_view text) {
    dom::element root;
    const simdjson::error_code error = parser_.parse(text.data(), text.size(), false).get(root);
    if (error == simdjson::EMPTY) return;
    if (error != simdjson::SUCCESS) refuse_syntax(error, text);
    dom::object object;
    if (root.get(object) != simdjson::SUCCESS) refuse(line_, "expected one JSON object on each line");
    present_ = 0;
    for (const auto [key, value] : object) {
      const std::optional<Field> field = field_named(key);
      if (!field) continue;
      if (has(*field)) refuse(line_, fmt::format("this line has \"{}\" twice", key));
      present_ |= 1U << static_cast<unsigned>(*field);
      fields_[static_cast<std::size_t>(*field)] = value;
    }
    record(history_, operation());
  }

  [[noreturn]] void refuse_syntax(simdjson::error_code error, std::string_view text) const {
    if (error == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error == simdjson::DEPTH_ERROR)
      refuse(line_, fmt::format("nested too deeply: the limit is {}", max_nesting));
    if (error == simdjson::UTF8_ERROR) refuse(line_, "this line is not UTF-8; save the file as UTF-8");
    if (error == simdjson::NUMBER_ERROR) refuse(line_, "a number is malformed or needs more than 64 bits");
    if (text.find("}\r{") != std::string_view::npos)
      refuse(line_, "lines must end with LF or CRLF, not CR alone");
    refuse(line_, fmt::format("expected one whole JSON object on each line, not {}", quote(text)));
  }

  [[nodiscard]] bool has(Field field) const { return (present_ >> static_cast<unsigned>(field) & 1U) != 0; }

  [[noreturn]] void refuse_field(Field field, std::string_view fault) const {
    refuse(line_, fmt::format("\"{}\" {}", field_names.at(static_cast<std::size_t>(field)), fault));
  }

  [[nodiscard]] dom::element need(Field field) const {
    if (!has(field)) refuse_field(field, "is missing");
    return fields_[static_cast<std::size_t>(field)];
  }

  Value value(dom::element element) {
    if (element.type() == dom::element_type::INT64) {
      return history_.symbols.integer(element.get_int64().value_unsafe());
    }
    return element.is_null() ? nil : value_of(datum_of(element), history_.symbols);
  }

  std::uint32_t label(Field field) { return has(field) ? history_.symbols.label(value(need(field))) : 0; }

  [[nodiscard]] Action action() const {
    std::string_view word;
    if (need(Field::Op).get(word) != simdjson::SUCCESS) refuse_field(Field::Op, "must be a string");
    return action_named(history_.type, word, line_);
  }

  /// Times are integers until the first that has a fraction. From then on all are doubles.
  Time time(Field field, Operation& operation) {
    const dom::element element = need(field);
    if (const auto whole = whole_number(element); whole && *whole != never) {
      return fractions_ ? as_fraction(*whole) : *whole;
    }
    if (element.type() != dom::element_type::DOUBLE ||
        std::abs(element.get_double().value_unsafe()) > exact) {
      refuse_field(field, "must be a number: an integer below 2^63 - 1, or a fraction below 2^53");
    }
    if (!std::exchange(fractions_, true)) {
      operation.call = as_fraction(operation.call);
      for (Operation& earlier : history_.operations) {
        earlier.call = as_fraction(earlier.call);
        if (!earlier.pending()) earlier.ret = as_fraction(earlier.ret);
      }
    }
    return ordered(element.get_double().value_unsafe());
  }

  [[nodiscard]] Time as_fraction(Time whole) const {
    if (whole > exact || whole < -exact)
      refuse(line_, "times with fractions cannot be mixed with times above 2^53");
    return ordered(static_cast<double>(whole));
  }

  Operation operation() {
    Operation result{.process = label(Field::Process), .line = line_, .action = action()};
    result.call = time(Field::Call, result);
    if (!need(Field::Return).is_null()) result.ret = time(Field::Return, result);
    if (result.ret < result.call) refuse_field(Field::Return, "is before \"call\"");
    result.key = label(Field::Key);
    if (result.action == Action::Cas) {
      const Datum pair = datum_of(need(Field::Value));
      if (!pair.is_pair()) refuse_field(Field::Value, "of a cas must be [old, new]");
      result.expected = value_of(pair.items[0], history_.symbols);
      result.value = value_of(pair.items[1], history_.symbols);
    } else if (!result.pending() || (result.action != Action::Remove && result.action != Action::Read)) {
      result.value = value(need(Field::Value));
    }
    const bool has_result =
        history_.type == Type::Set || (result.action == Action::Cas && has(Field::Result));
    if (has_result && !result.pending() && need(Field::Result).get(result.result) != simdjson::SUCCESS) {
      refuse_field(Field::Result, "must be true or false");
    }
    return result;
  }

  History& history_;
  PlainLines plain_;
  dom::parser parser_;
  std::uint32_t line_ = 1;
  bool fractions_ = false;
  std::array<dom::element, field_names.size()> fields_;
  unsigned present_ = 0;
};

}  // namespace

bool read_block(std::istream& input, std::string& text) {
  constexpr std::size_t block = std::size_t{64} << 10U;
  const std::size_t before = text.size();
  text.resize(before + block);
  input.read(&text[before], block);
  if (input.bad()) refuse(0, "cannot be read: " + std::generic_category().message(errno));
  text.resize(before + static_cast<std::size_t>(input.gcount()));
  return text.size() > before;
}

void read_json_lines(History& history, std::string text, std::istream& input, const Watch& watch) {
  Reader reader(history);
  for (bool more = true; more;) {
    watch.poll();
    more = read_block(input, text);
    const std::size_t size = text.size();
    const std::size_t whole = more ? text.rfind('\n') + 1 : size;
    text.append(simdjson::SIMDJSON_PADDING, ' ');
    reader.read(std::string_view(text).substr(0, whole));
    text.resize(size);
    text.erase(0, whole);
    if (text.size() > max_line_bytes) {
      refuse(reader.line(), fmt::format("this line is too long: the limit is {} MiB", max_line_bytes >> 20U));
    }
  }
}

}  // namespace heddle::history
