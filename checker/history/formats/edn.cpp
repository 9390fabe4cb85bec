#include "checker/history/formats/edn.hpp"

#include <fmt/core.h>

#include "checker/history/formats/scalar.hpp"

namespace heddle::history {
namespace {

bool is_blank(char c) { return c == ' ' || c == ',' || (c >= '\t' && c <= '\r'); }
bool is_closing(char c) { return c == ')' || c == ']' || c == '}'; }
bool ends_atom(char c) {
  return is_blank(c) || is_closing(c) || c == '(' || c == '[' || c == '{' || c == '"' || c == ';';
}

/// In `#:a{:b 1, :_/c 2}`, the keys are `:a/b` and `:c`.
void qualify_keys(Datum& map, std::string_view space) {
  for (std::size_t i = 0; i < map.items.size(); i += 2) {
    Datum& key = map.items[i];
    if (key.kind != Datum::Kind::Atom || key.is("nil") || key.is("true") || key.is("false")) continue;
    if (key.text.find_first_of("0123456789-\\#") == 0) continue;
    const std::size_t name = key.text.starts_with(':') ? 1 : 0;
    if (key.word().starts_with("_/")) {
      key.text.erase(name, 2);
    } else if (key.text.find('/') == std::string::npos) {
      key.text.insert(name, std::string(space) + '/');
    }
  }
}

}  // namespace

char EdnParser::take() {
  const char c = text_[at_++];
  if (c == '\n' || (c == '\r' && !text_.substr(at_).starts_with('\n'))) ++line_;
  return c;
}

std::optional<char> EdnParser::peek(std::size_t depth) {
  if (depth > max_nesting) refuse(line_, fmt::format("nested too deeply: the limit is {}", max_nesting));
  while (at_ < text_.size()) {
    if (is_blank(text_[at_])) {
      take();
    } else if (text_[at_] == ';') {
      while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') ++at_;
    } else if (text_.substr(at_).starts_with("#_")) {
      at_ += 2;
      form(depth + 1);
    } else if (const std::size_t length = invisible_prefix(rest()); length > 0) {
      at_ += length;
    } else {
      return text_[at_];
    }
  }
  return std::nullopt;
}

Datum EdnParser::form(std::size_t depth) {
  const std::optional<char> first = peek(depth);
  if (!first) refuse(line_, "a value is missing");
  if (is_closing(*first)) refuse(line_, fmt::format("unexpected `{}`", *first));
  if (first == '(') return collection(Datum::Kind::Sequence, ')', depth);
  if (first == '[') return collection(Datum::Kind::Sequence, ']', depth);
  if (first == '{') return collection(Datum::Kind::Map, '}', depth);
  if (first == '"') return string();
  return first == '#' ? dispatch(depth) : atom();
}

Datum EdnParser::collection(Datum::Kind kind, char close, std::size_t depth) {
  const std::uint32_t opened = line_;
  const char open = take();
  Datum result{.kind = kind};
  if (depth == 0 && kind == Datum::Kind::Map) result.items.reserve(12);  // An event.
  for (std::optional<char> next; (next = peek(depth + 1)) != close;) {
    if (!next || is_closing(*next))
      refuse(opened, fmt::format("this `{}` is not closed by a `{}`", open, close));
    result.items.push_back(form(depth + 1));
  }
  ++at_;
  if (kind == Datum::Kind::Map && result.items.size() % 2 != 0)
    refuse(opened, "a key of this map has no value");
  return result;
}

Datum EdnParser::dispatch(std::size_t depth) {
  if (rest().starts_with("##") || rest().starts_with("#'")) return atom();
  if (rest().starts_with("#{")) {
    ++at_;
    return collection(Datum::Kind::Set, '}', depth);
  }
  const std::string_view tag = token();
  Datum inner = form(depth + 1);
  if (tag.starts_with("#:") && inner.kind == Datum::Kind::Map) {
    qualify_keys(inner, tag.substr(2));
    return inner;
  }
  if (inner.kind == Datum::Kind::String) inner.text = tagged_string(tag, std::move(inner.text));
  Datum result{.kind = Datum::Kind::Tagged, .text = std::string(tag)};
  result.items.push_back(std::move(inner));
  return result;
}

Datum EdnParser::string() {
  const std::uint32_t opened = line_;
  Datum result{.kind = Datum::Kind::String};
  for (++at_; at_ < text_.size();) {
    const char c = take();
    if (c == '"') return result;
    if (c == '\\' && at_ < text_.size()) {
      escape(result.text);
    } else {
      result.text += c;
    }
  }
  refuse(opened, "this string is not closed");
}

/// An escape that EDN lacks, such as one in a regular expression, stays as written.
void EdnParser::escape(std::string& out) {
  constexpr std::string_view written = "\"\\ntrfb";
  constexpr std::string_view meant = "\"\\\n\t\r\f\b";
  if (const std::size_t length = unescape_unicode(text_.substr(at_ - 1), out); length > 0) {
    at_ += length - 1;
    return;
  }
  const char c = take();
  if (const std::size_t found = written.find(c); found != std::string_view::npos) {
    out += meant[found];
  } else {
    out += {'\\', c};
  }
}

Datum EdnParser::atom() { return edn_atom(token()); }

std::string_view EdnParser::token() {
  const std::size_t begin = at_;
  // A character such as `\]` may be one that would end any other atom.
  if (take() == '\\' && at_ < text_.size()) take();
  while (at_ < text_.size() && !ends_atom(text_[at_]) && invisible_prefix(rest()) == 0) ++at_;
  return text_.substr(begin, at_ - begin);
}

}  // namespace heddle::history
