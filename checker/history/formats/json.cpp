#include "checker/history/formats/json.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>

#include "checker/history/formats/scalar.hpp"

namespace heddle::history {

// Only simdjson's On Demand interface gives the text of a number. It checks just what is visited, so all is.
class JsonParser::Implementation {
 public:
  Datum parse_line(std::string text, std::uint32_t line) {
    in_array_ = false;
    open(std::move(text), line);
    Datum datum = convert(need(document_.get_value()), 0);
    require_end();
    return datum;
  }

  void parse_array(std::string text, const std::function<void(Datum, std::uint32_t)>& visit) {
    in_array_ = true;
    open(std::move(text), 1);
    if (text_[text_.find_last_not_of(json_blanks)] != ']') {
      refuse(1, "this array does not end the file with a `]`: is the file cut short?");
    }
    const char* counted = text_.data();
    for (auto item : need(document_.get_array())) {
      Json value = need(item);
      const char* const begin = value.raw_json_token().data();
      line_ += static_cast<std::uint32_t>(std::count(std::exchange(counted, begin), begin, '\n'));
      visit(convert(value, 0), line_);
    }
    require_end();
  }

 private:
  using Json = simdjson::ondemand::value;
  static constexpr std::string_view json_blanks = " \t\r\n";

  void open(std::string text, std::uint32_t line) {
    text_ = std::move(text);
    line_ = line;
    size_ = text_.size();
    text_.append(simdjson::SIMDJSON_PADDING, ' ');
    document_ = need(parser_.iterate(text_.data(), size_, text_.size()));
  }

  void require_end() {
    if (document_.current_location().error() != simdjson::OUT_OF_BOUNDS) refuse_syntax();
  }

  template <class T>
  T need(simdjson::simdjson_result<T> result) const {
    if (result.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    if (result.error() != simdjson::SUCCESS) refuse_syntax();
    return std::move(result).value_unsafe();
  }

  [[noreturn]] void refuse_syntax() const {
    const std::string_view text(text_.data(), size_);
    std::uint32_t line = in_array_ ? 1 : line_;
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if ((!quoted || text[at] == '\x1B') && invisible_prefix(text.substr(at)) > 0) {
        refuse(line,
               "this line has a colour code or an unusual space, such as a non-breaking one, which JSON "
               "forbids");
      }
      if (text[at] == '\n' && quoted) refuse(line, "this string is not closed");
      if (text[at] == '\n') ++line;
      if (text[at] == '"') quoted = !quoted;
      if (text[at] == '\\') ++at;
    }
    if (in_array_) refuse(line_, "the JSON is malformed in the item that begins here, or just after it");
    if (text.find("}\r{") != std::string_view::npos)
      refuse(line_, "lines must end with LF or CRLF, not CR alone");
    refuse(line_, fmt::format("expected one whole JSON object on each line, not {}", quote(text)));
  }

  Datum convert(Json value, std::size_t depth) {
    using simdjson::ondemand::json_type;
    if (depth > max_nesting) refuse(line_, fmt::format("nested too deeply: the limit is {}", max_nesting));
    json_type type{};
    if (value.type().get(type) != simdjson::SUCCESS)
      type = json_type::number;  // Reading it as one gives the error.
    if (type == json_type::string)
      return {.kind = Datum::Kind::String, .text = std::string(need(value.get_string()))};
    if (type == json_type::array) {
      Datum array{.kind = Datum::Kind::Sequence};
      for (auto item : need(value.get_array())) array.items.push_back(convert(need(item), depth + 1));
      return array;
    }
    if (type != json_type::object) return scalar(value.raw_json_token());
    Datum object{.kind = Datum::Kind::Map};
    if (depth == 0) object.items.reserve(14);
    for (auto entry : need(value.get_object())) {
      simdjson::ondemand::field field = need(std::move(entry));
      object.items.push_back({.kind = Datum::Kind::String, .text = std::string(need(field.unescaped_key()))});
      object.items.push_back(convert(field.value(), depth + 1));
    }
    return object;
  }

  [[nodiscard]] Datum scalar(std::string_view token) const {
    token = token.substr(0, token.find_last_not_of(json_blanks) + 1);
    if (token == "null") return {.text = "nil"};
    if (token == "true" || token == "false") return {.text = std::string(token)};
    std::optional<Datum> number = json_number(token);
    if (!number && token.find_first_of("NI-0123456789") == 0 &&
        token.find('\x1B') == std::string_view::npos) {
      refuse(line_, fmt::format("{} is not a number that JSON allows", quote(token)));
    }
    if (!number) refuse_syntax();
    return std::move(*number);
  }

  simdjson::ondemand::parser parser_;
  simdjson::ondemand::document document_;
  std::string text_;  ///< With simdjson's padding after the first `size_` bytes.
  std::size_t size_ = 0;
  std::uint32_t line_ = 0;
  bool in_array_ = false;
};

JsonParser::JsonParser() : implementation_(std::make_unique<Implementation>()) {}
JsonParser::~JsonParser() = default;

Datum JsonParser::parse_line(std::string text, std::uint32_t line) {
  return implementation_->parse_line(std::move(text), line);
}

void JsonParser::parse_array(std::string text, const std::function<void(Datum, std::uint32_t)>& visit) {
  implementation_->parse_array(std::move(text), visit);
}

}  // namespace heddle::history
