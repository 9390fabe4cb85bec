#include "checker/history/hint.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/base/text.hpp"

namespace heddle::history {
namespace {

/// What a read, or a cas that succeeded, found.
std::optional<Value> found_by(const Operation& operation) {
  if (operation.pending() || !operation.result) return std::nullopt;
  if (operation.action == Action::Cas) return operation.expected;
  return operation.action == Action::Read ? std::optional(operation.value) : std::nullopt;
}

/// What the stuck operation found, if it is the first to look and nothing before it can have put that there.
std::optional<Value> unwritten_first_value(const History& history, const Operation& stuck) {
  const std::optional<Value> found = found_by(stuck);
  if (!found) return std::nullopt;
  const bool is_explained = std::ranges::any_of(history.operations, [&](const Operation& other) {
    if (&other == &stuck || other.key != stuck.key || other.call > stuck.ret) return false;
    if (other.ret < stuck.call) return other.result;
    return !other.observes() && history.type != Type::Counter && other.value == *found;
  });
  return is_explained ? std::nullopt : found;
}

/// In quotes, if a shell would otherwise change it.
std::string shell_word(const std::string& text) {
  if (text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789:.-_") == std::string::npos) return text;
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace

std::string hint_for_violation(const History& history, const Decision& decision, bool has_initial) {
  if (history.pairs_only) return "every value is a pair; if that is [key value], give --keyed yes";
  if (has_initial || decision.stuck == none) return {};
  const std::optional<Value> value = unwritten_first_value(history, history.operations[decision.stuck]);
  if (!value) return {};
  return printable(fmt::format("nobody wrote what is read first; if the {} starts with it, give --initial {}",
                               name(history.type), shell_word(history.symbols.text(*value))));
}

std::string hint_for_vacuous(const History& history) {
  if (history.tally.events == 0 || history.tally.other_events < history.tally.events) return {};
  return "no event is a client's: only a process that is an integer is a client";
}

}  // namespace heddle::history
