#include "checker/history/datum.hpp"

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

Value value_of(const Datum& datum, Symbols& symbols) {
  return datum.kind == Datum::Kind::Integer ? symbols.integer(datum.integer) : symbols.symbol(spell(datum));
}

void refuse(std::uint32_t line, const std::string& message) {
  throw InputError(Place{.line = line}, message);
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 40;
  return fmt::format("`{}{}`", printable(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

Action action_named(Type type, std::string_view word, std::uint32_t line) {
  for (const Spelling& spelling : spellings(type)) {
    if (spelling.word == word) return spelling.action;
  }
  std::vector<std::string_view> words;
  for (const Spelling& spelling : spellings(type)) words.push_back(spelling.word);
  refuse(line, fmt::format("a {} has no operation {}, only {}; is --type right?", name(type), quote(word),
                           fmt::join(words, ", ")));
}

void record(History& history, const Operation& operation) {
  if (!is_integer(operation.value)) {
    if (operation.action == Action::Insert && operation.value == nil) {
      refuse(operation.line, "an insertion needs a value: null and nil stand for an empty removal");
    }
    if (history.type == Type::PriorityQueue && operation.value != nil) {
      refuse(operation.line,
             fmt::format("the values of a priority-queue are integers between -9e18 and 9e18, "
                         "but this is {}",
                         quote(history.symbols.text(operation.value))));
    }
  }
  if (operation.key != 0 && history.type != Type::CasRegister && history.type != Type::Kv) {
    refuse(operation.line,
           fmt::format("a {} has no keys: put each object in a file of its own", name(history.type)));
  }
  if (history.operations.size() == max_operations) {
    refuse(operation.line, fmt::format("too many operations: the limit is {}", max_operations));
  }
  history.operations.push_back(operation);
}

}  // namespace heddle::history
