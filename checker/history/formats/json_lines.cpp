#include "checker/history/formats/json_lines.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checker/history/formats/events.hpp"
#include "checker/history/formats/json.hpp"
#include "checker/history/formats/plain_line.hpp"
#include "checker/history/formats/scalar.hpp"
#include "checker/history/sorting.hpp"
#include "frontend/base/decode.hpp"

namespace heddle::history {
namespace {

/// An operation holds the floors of its times. This keeps the rest, until all times can be ranked.
class Fractions {
 public:
  /// For the operations from `first` to the last so far.
  void keep(std::size_t first, Operations operations, const ExactTime& call, const ExactTime& ret) {
    if (call.fraction == Fraction{} && ret.fraction == Fraction{}) return;
    fractions_.resize(2 * first);
    while (fractions_.size() < 2 * operations.size())
      fractions_.insert(fractions_.end(), {call.fraction, ret.fraction});
  }

  void rank(std::span<Operation> operations) {
    if (fractions_.empty()) return;
    fractions_.resize(2 * operations.size());
    const auto whole = [&](Index i) -> Time& {
      return i % 2 == 0 ? operations[i / 2].call : operations[i / 2].ret;
    };
    const auto fraction = [&](Index i) -> const Fraction& { return fractions_[i]; };
    Indices order = sorted_by(fractions_.size(), whole);
    Time rank = 0;
    for (auto begin = order.begin(); begin != order.end() && whole(*begin) != never;) {
      const auto end = std::find_if(begin, order.end(), [&](Index i) { return whole(i) != whole(*begin); });
      std::ranges::sort(begin, end, {}, fraction);
      for (++rank; begin != end; ++begin) {
        whole(*begin) = rank;
        if (begin + 1 != end && fraction(begin[1]) != fraction(*begin)) ++rank;
      }
    }
  }

 private:
  using Fraction = decltype(ExactTime::fraction);
  Big<Fraction> fractions_;  ///< Of the call and the return of each operation.
};

/// Takes the items of a file, which are all operations or all events.
class JsonItems {
 public:
  JsonItems(History& history, Keyed keyed) : history_(history), keyed_(keyed) {}

  void add(Datum item, std::uint32_t line) {
    line_ = line;
    if (is_event(item)) {
      events_.push_back(event_of(std::move(item), line, history_.symbols));
    } else {
      add_operation(item);
    }
    require_one_form();
  }

  void finish() {
    require_one_form();
    fractions_.rank(history_.operations);
    if (!events_.empty()) record_events(history_, events_, keyed_);
  }

 private:
  [[nodiscard]] bool is_event(const Datum& item) const {
    if (item.kind == Datum::Kind::Sequence && item.items.size() >= 3) return true;
    if (item.kind != Datum::Kind::Map)
      refuse(line_, fmt::format("expected a JSON object, not {}", quote(spell(item))));
    const auto has = [&](std::string_view name) {
      for (std::size_t i = 0; i < item.items.size(); i += 2) {
        if (equal_but_for_case(item.items[i].word(), name)) return true;
      }
      return false;
    };
    return !has("call") && (has("f") || (has("type") && !has("op")));
  }

  void require_one_form() const {
    if (events_.empty() || history_.operations.empty()) return;
    refuse(
        std::max(events_.front().line, history_.operations.front().line),
        R"(this file mixes events, which have "type" and "f", with operations, which have "call" and "return")");
  }

  const Datum& need(const Datum* field, std::string_view name) const {
    if (field == nullptr) refuse(line_, fmt::format("\"{}\" is missing", name));
    return *field;
  }

  ExactTime time(const Datum* field, std::string_view name) const {
    const std::optional<ExactTime> result = exact_time(need(field, name));
    if (result && result->whole != never) return *result;
    refuse(line_,
           fmt::format("\"{}\" must be a number below 2^63 - 1, with at most 36 decimal places", name));
  }

  void add_operation(Datum& item) {
    constexpr std::array<std::string_view, 8> names{"process", "op",     "value", "call",
                                                    "return",  "result", "key",   "type"};
    std::array<Datum*, names.size()> fields{};
    find_fields(item, names, fields, line_);
    const auto [process, op, value, call, ret, result, key, type] = fields;
    if (need(op, "op").kind != Datum::Kind::String) refuse(line_, "\"op\" must be a string");
    Operation operation{.line = line_, .action = action_named(history_.type, op->text, line_)};
    const ExactTime from = time(call, "call");
    const ExactTime to = need(ret, "return").is("nil") ? ExactTime{.whole = never} : time(ret, "return");
    if (to < from) refuse(line_, R"("return" is before "call")");
    const std::optional stage = type == nullptr ? Event::Stage::Ok : stage_named(type->word());
    if (stage != Event::Stage::Ok && (stage != Event::Stage::Info || to.whole != never))
      refuse(
          line_,
          R"(an operation has no "type"; leave out one that failed, and give "return":null to one that may have)");
    operation.call = from.whole;
    operation.ret = to.whole;
    Symbols& symbols = history_.symbols;
    if (process != nullptr) operation.process = label_of(*process, symbols);
    if (key != nullptr) operation.key = symbols.label(value_of(*key, symbols, line_));
    const std::size_t first = history_.operations.size();
    record(history_, operation, {value, result, keyed_ == Keyed::Yes && key == nullptr, line_});
    fractions_.keep(first, history_.operations, from, to);
  }

  History& history_;
  Keyed keyed_;
  std::vector<Event> events_;
  Fractions fractions_;
  std::uint32_t line_ = 0;
};

class JsonLines {
 public:
  JsonLines(History& history, Keyed keyed)
      : history_(history), items_(history, keyed), plain_(history.type), tries_plain_(keyed != Keyed::Yes) {}

  /// The bytes are whole lines, and have the padding that `PlainLines` needs somewhere behind them.
  void read(std::string_view bytes) {
    for (; !bytes.empty(); ++line_) {
      Operation operation{.line = line_};
      // A plain line is ASCII, so it needs no decoding.
      if (const char* const next =
              tries_plain_ ? plain_.read(&bytes.front(), operation, history_.symbols) : nullptr) {
        record(history_, operation);
        bytes.remove_prefix(static_cast<std::size_t>(next - &bytes.front()));
        continue;
      }
      const std::string_view line = bytes.substr(0, bytes.find('\n'));
      bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
      read_line(line);
    }
  }

  void finish() { items_.finish(); }
  [[nodiscard]] std::uint32_t line() const { return line_; }

 private:
  [[gnu::noinline]] void read_line(std::string_view bytes) {
    std::string text = decode_text(bytes, "the file");
    if (text.find_first_not_of(" \t\r") == std::string::npos) return;
    items_.add(parser_.parse_line(std::move(text), line_), line_);
  }

  History& history_;
  JsonItems items_;
  PlainLines plain_;
  bool tries_plain_;
  JsonParser parser_;
  std::uint32_t line_ = 1;
};

}  // namespace

bool read_block(std::istream& input, std::string& bytes) {
  constexpr std::size_t block = std::size_t{64} << 10U;
  const std::size_t before = bytes.size();
  bytes.resize(before + block);
  input.read(&bytes[before], block);

  bytes.resize(before + static_cast<std::size_t>(input.gcount()));
  return bytes.size() > before;
}

void read_json_lines(History& history, std::string bytes, std::istream& input, Keyed keyed,
                     const Watch& watch) {
  JsonLines reader(history, keyed);
  for (bool more = true; more;) {
    more = read_block(input, bytes);
    watch.poll();
    const std::size_t size = bytes.size();
    const std::size_t whole = more ? bytes.rfind('\n') + 1 : size;
    bytes.append(PlainLines::padding, ' ');
    reader.read(std::string_view(bytes).substr(0, whole));
    bytes.resize(size);
    bytes.erase(0, whole);
    if (bytes.size() > max_line_bytes) {
      refuse(reader.line(), fmt::format("this line is too long: the limit is {} MiB", max_line_bytes >> 20U));
    }
  }
  reader.finish();
}

void read_json_array(History& history, std::string text, Keyed keyed, const Watch& watch) {
  JsonItems items(history, keyed);
  JsonParser().parse_array(std::move(text), [&](Datum item, std::uint32_t line) {
    watch.poll();
    items.add(std::move(item), line);
  });
  items.finish();
}

}  // namespace heddle::history
