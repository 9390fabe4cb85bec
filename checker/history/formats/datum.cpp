#include "checker/history/formats/datum.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::history {
namespace {

/// Appends the spelling. A string within brackets is escaped, so that it cannot pass for several items.
void spell_nested(const Datum& datum, std::string& out) {
  using enum Datum::Kind;
  switch (datum.kind) {
    case Integer: out += std::to_string(datum.integer); return;
    case Atom: out += datum.text; return;
    case String: out += (std::ostringstream() << std::quoted(datum.text)).str(); return;
    case Tagged:
      out += datum.text + ' ';
      spell_nested(datum.items.front(), out);
      return;
    case Sequence:
    case Set:
    case Map: break;
  }
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < datum.items.size(); ++i) {
    if (datum.kind == Map && i % 2 == 1) {
      parts.back() += ' ';
    } else {
      parts.emplace_back();
    }
    spell_nested(datum.items[i], parts.back());
  }
  if (datum.kind != Sequence) std::ranges::sort(parts);
  out += datum.kind == Sequence ? "[" : datum.kind == Set ? "#{" : "{";
  out += fmt::format("{}{}", fmt::join(parts, " "), datum.kind == Sequence ? ']' : '}');
}

}  // namespace

std::string spell(const Datum& datum) {
  if (datum.kind == Datum::Kind::String) return '"' + datum.text + '"';
  std::string text;
  spell_nested(datum, text);
  return text;
}

Value value_of(const Datum& datum, Symbols& symbols, std::uint32_t line) {
  if (datum.kind == Datum::Kind::Integer) return symbols.integer(datum.integer);
  const std::string text = spell(datum);
  // Different bytes all decode to this character, so equal texts would prove nothing.
  if (text.find("\uFFFD") != std::string::npos) {
    refuse(line, fmt::format("the value {} has a character that is not UTF-8; save the file as UTF-8",
                             quote(text)));
  }
  return symbols.symbol(text);
}

std::uint32_t label_of(const Datum& datum, Symbols& symbols) {
  return symbols.label(datum.kind == Datum::Kind::Integer ? symbols.integer(datum.integer)
                                                          : symbols.symbol(spell(datum)));
}

void refuse(std::uint32_t line, const std::string& message) {
  throw InputError(Place{.line = line}, message);
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 40;
  return fmt::format("`{}{}`", printable(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

bool equal_but_for_case(std::string_view one, std::string_view other) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(one, other, {}, lower, lower);
}

void find_fields(Datum& map, std::span<const std::string_view> names, std::span<Datum*> found,
                 std::uint32_t line) {
  std::ranges::fill(found, nullptr);
  for (std::size_t i = 0; i < map.items.size(); i += 2) {
    const std::string_view word = map.items[i].word();
    const auto name =
        std::ranges::find_if(names, [&](std::string_view known) { return equal_but_for_case(known, word); });
    if (name == names.end()) continue;
    if (*name != word) {
      refuse(line, fmt::format("the field {} must be in lower case: `{}`", quote(word), *name));
    }
    Datum*& field = found[static_cast<std::size_t>(name - names.begin())];
    if (field != nullptr) refuse(line, fmt::format("the field `{}` is here twice", *name));
    field = &map.items[i + 1];
  }
}

std::size_t invisible_prefix(std::string_view text) {
  if (text.empty() || (text.front() >= ' ' && text.front() <= '~')) return 0;
  if (text.starts_with("\x1B[") || text.starts_with("\x1B(")) {
    const std::size_t last = text.find_first_not_of("0123456789;:?", 2);
    return last < text.size() && text[last] >= '@' && text[last] <= '~' ? last + 1 : 0;
  }
  for (const std::string_view space :
       {"\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200B", "\u202F", "\u3000", "\uFEFF"}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

}  // namespace heddle::history
