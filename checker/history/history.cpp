#include "checker/history/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "frontend/base/text.hpp"

namespace heddle::history {

std::string_view name(Type type) { return type_names.at(static_cast<std::size_t>(type)); }

std::optional<Type> type_named(std::string_view text) {
  const auto* const found = std::ranges::find(type_names, text);
  if (found == type_names.end()) return std::nullopt;
  return static_cast<Type>(found - type_names.begin());
}

std::span<const Spelling> spellings(Type type) {
  using enum Action;
  static constexpr auto pool =
      std::to_array<Spelling>({{"ins", Insert}, {"rem", Remove}, {"insert", Insert}, {"remove", Remove}});
  static constexpr auto queue =
      std::to_array<Spelling>({{"enq", Insert}, {"deq", Remove}, {"enqueue", Insert}, {"dequeue", Remove}});
  static constexpr auto stack = std::to_array<Spelling>({{"push", Insert}, {"pop", Remove}});
  static constexpr auto set =
      std::to_array<Spelling>({{"add", Add}, {"remove", Discard}, {"contains", Contains}});
  static constexpr auto cas = std::to_array<Spelling>({{"read", Read}, {"write", Write}, {"cas", Cas}});
  static constexpr auto kv = std::to_array<Spelling>({{"get", Read}, {"put", Write}, {"append", Append}});
  switch (type) {
    case Type::Pool:
    case Type::PriorityQueue: return pool;
    case Type::Queue: return queue;
    case Type::Stack: return stack;
    case Type::Set: return set;
    case Type::CasRegister: return cas;
    case Type::Kv: return kv;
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
  const std::string_view word =
      std::ranges::find(spellings(history.type), operation.action, &Spelling::action)->word;
  const std::string value = history.symbols.text(operation.value);
  std::string arguments = operation.key == 0 ? "" : history.symbols.label_text(operation.key);
  const auto pass = [&](const std::string& text) { arguments += (arguments.empty() ? "" : ", ") + text; };
  std::string result;
  switch (operation.action) {
    case Action::Remove: result = operation.value == nil ? "empty" : value; break;
    case Action::Read: result = value; break;
    case Action::Insert:
    case Action::Write:
    case Action::Append: pass(value); break;
    case Action::Cas:
      pass(history.symbols.text(operation.expected) + ", " + value);
      if (!operation.result) result = "false";
      break;
    case Action::Add:
    case Action::Discard:
    case Action::Contains:
      pass(value);
      result = operation.result ? "true" : "false";
      break;
  }
  return printable(fmt::format("{}{}{}", word, arguments.empty() ? "" : "(" + arguments + ")",
                               result.empty() || operation.pending() ? "" : " -> " + result));
}

Big<Operation> select(Operations operations, std::span<const Index> chosen) {
  Big<Operation> result;
  result.reserve(chosen.size());
  for (const Index index : chosen) result.push_back(operations[index]);
  return result;
}

}  // namespace heddle::history
