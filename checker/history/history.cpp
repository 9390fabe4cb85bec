#include "checker/history/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "frontend/base/text.hpp"

namespace heddle::history {
namespace {

/// A set may have thousands of members, so only the first and the last few are shown.
std::string members_text(const History& history, const Operation& read) {
  if (read.pending()) return {};
  constexpr std::size_t shown = 4;
  const std::vector<Value>& members = history.members(read);
  const bool all = members.size() <= 2 * shown + 1;
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!all && i == shown) {
      parts.push_back(fmt::format("({} more)", members.size() - 2 * shown));
      i = members.size() - shown;
    }
    parts.push_back(history.symbols.text(members[i]));
  }
  return fmt::format("#{{{}}}", fmt::join(parts, " "));
}

}  // namespace

std::string_view name(Type type) { return type_names.at(static_cast<std::size_t>(type)); }

std::span<const Spelling> spellings(Type type) {
  using enum Action;
  static constexpr auto pool = std::to_array<Spelling>({{"ins", Insert},
                                                        {"rem", Remove},
                                                        {"insert", Insert},
                                                        {"remove", Remove},
                                                        {"enqueue", Insert},
                                                        {"dequeue", Remove},
                                                        {"drain", Drain}});
  static constexpr auto queue = std::to_array<Spelling>(
      {{"enq", Insert}, {"deq", Remove}, {"enqueue", Insert}, {"dequeue", Remove}, {"drain", Drain}});
  static constexpr auto stack = std::to_array<Spelling>({{"push", Insert}, {"pop", Remove}});
  static constexpr auto set =
      std::to_array<Spelling>({{"add", Add}, {"remove", Discard}, {"contains", Contains}, {"read", ReadAll}});
  static constexpr auto cas = std::to_array<Spelling>({{"read", Read}, {"write", Write}, {"cas", Cas}});
  static constexpr auto kv = std::to_array<Spelling>({{"get", Read}, {"put", Write}, {"append", Append}});
  static constexpr auto mutex =
      std::to_array<Spelling>({{"acquire", Add}, {"release", Discard}, {"lock", Add}, {"unlock", Discard}});
  static constexpr auto counter = std::to_array<Spelling>({{"read", Read}, {"add", Increase}});
  switch (type) {
    case Type::Pool: return pool;
    case Type::PriorityQueue: return std::span(pool).first(4);
    case Type::Queue: return queue;
    case Type::Stack: return stack;
    case Type::Set: return set;
    case Type::CasRegister: return cas;
    case Type::Kv: return kv;
    case Type::Mutex: return mutex;
    case Type::Counter: return counter;
  }
  throw std::logic_error("not a type of history");
}

Value Symbols::symbol(const std::string& text) {
  const auto [entry, added] = values_.try_emplace(text, nil + static_cast<Value>(texts_.size()));
  if (added) texts_.push_back(text);
  return entry->second;
}

std::string Symbols::text(Value value) const {
  return is_integer(value) ? std::to_string(value) : texts_.at(static_cast<std::size_t>(value - nil));
}

std::string Symbols::content(Value value) const {
  if (value == nil) return {};
  const std::string whole = text(value);
  return whole.starts_with('"') ? whole.substr(1, whole.size() - 2) : whole;
}

std::string describe(const History& history, const Operation& operation) {
  const Action named = operation.drains() ? Action::Drain : operation.action;
  const std::string_view word = std::ranges::find(spellings(history.type), named, &Spelling::action)->word;
  const std::string value = history.symbols.text(operation.value);
  std::string arguments = operation.key == 0 ? "" : history.symbols.label_text(operation.key);
  const auto pass = [&](const std::string& text) { arguments += (arguments.empty() ? "" : ", ") + text; };
  std::string result;
  switch (operation.action) {
    case Action::Remove: result = operation.value == nil ? "empty" : value; break;
    case Action::Read: result = value; break;
    case Action::ReadAll: result = members_text(history, operation); break;
    case Action::Drain: break;
    case Action::Insert:
    case Action::Increase:
    case Action::Write:
    case Action::Append: pass(value); break;
    case Action::Cas:
      pass(history.symbols.text(operation.expected) + ", " + value);
      if (!operation.result) result = "false";
      break;
    case Action::Add:
    case Action::Discard:
    case Action::Contains:
      if (history.type == Type::Mutex) break;
      pass(value);
      if (!operation.blind) result = operation.result ? "true" : "false";
      break;
  }
  return printable(fmt::format("{}{}{}", word, arguments.empty() ? "" : "(" + arguments + ")",
                               result.empty() || operation.pending() ? "" : " -> " + result));
}

Indices all_indices(std::size_t count) {
  Indices all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

Big<Operation> select(Operations operations, std::span<const Index> chosen) {
  Big<Operation> result;
  result.reserve(chosen.size());
  for (const Index index : chosen) result.push_back(operations[index]);
  return result;
}

}  // namespace heddle::history
