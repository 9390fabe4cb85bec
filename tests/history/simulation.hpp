#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <random>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "checker/history/history.hpp"

namespace heddle::history::testing {

/// The sequential types, as plainly as they can be put.
struct Object {
  std::vector<Value> items;
  std::map<std::uint32_t, Value> registers;
  std::map<std::uint32_t, std::string> texts;

  friend bool operator<(const Object& a, const Object& b) {
    return std::tie(a.items, a.registers, a.texts) < std::tie(b.items, b.registers, b.texts);
  }

  /// Gives the operation with its true result. A pool's removal takes the item that `choice` points to.
  Operation perform(Type type, Symbols& symbols, Operation operation, std::size_t choice) {
    const auto member = std::ranges::find(items, operation.value);
    switch (operation.action) {
      case Action::Insert: items.push_back(operation.value); break;
      case Action::Remove: operation.value = items.empty() ? nil : take(type, choice); break;
      case Action::Add:
        operation.result = member == items.end();
        if (operation.result) items.push_back(operation.value);
        break;
      case Action::Discard: operation.result = std::erase(items, operation.value) > 0; break;
      case Action::Contains: operation.result = member != items.end(); break;
      case Action::Read:
        operation.value =
            type == Type::Kv ? symbols.symbol('"' + texts[operation.key] + '"') : cell(operation);
        break;
      case Action::Write:
        if (type == Type::Kv) {
          texts[operation.key] = symbols.content(operation.value);
        } else {
          cell(operation) = operation.value;
        }
        break;
      case Action::Append: texts[operation.key] += symbols.content(operation.value); break;
      case Action::Cas:
        operation.result = cell(operation) == operation.expected;
        if (operation.result) cell(operation) = operation.value;
        break;
    }
    return operation;
  }

 private:
  Value& cell(const Operation& operation) { return registers.try_emplace(operation.key, nil).first->second; }

  Value take(Type type, std::size_t choice) {
    auto at = items.begin();
    if (type == Type::Pool) at += static_cast<std::ptrdiff_t>(choice % items.size());
    if (type == Type::Stack) at = items.end() - 1;
    if (type == Type::PriorityQueue) at = std::ranges::min_element(items);
    const Value value = *at;
    items.erase(at);
    return value;
  }
};

/// Tries every order. For at most 32 operations.
class BruteForce {
 public:
  explicit BruteForce(History history) : history_(std::move(history)) {}

  bool linearizable(std::uint32_t placed = 0, const Object& object = {}) {
    Time deadline = never;
    for (std::size_t i = 0; i < history_.operations.size(); ++i) {
      if ((placed >> i & 1U) == 0) deadline = std::min(deadline, history_.operations[i].ret);
    }
    if (deadline == never) return true;
    if (!seen_.emplace(placed, object).second) return false;
    for (std::size_t i = 0; i < history_.operations.size(); ++i) {
      if ((placed >> i & 1U) != 0 || history_.operations[i].call > deadline) continue;
      if (can_go_on(history_.operations[i], placed | 1U << i, object)) return true;
    }
    return false;
  }

 private:
  bool can_go_on(const Operation& operation, std::uint32_t placed, const Object& object) {
    const bool chooses = history_.type == Type::Pool && operation.action == Action::Remove;
    for (std::size_t choice = 0; choice == 0 || (chooses && choice < object.items.size()); ++choice) {
      Object next = object;
      const Operation real = next.perform(history_.type, history_.symbols, operation, choice);
      if (history_.type == Type::Pool || history_.type >= Type::PriorityQueue) std::ranges::sort(next.items);
      const bool fits =
          operation.pending() || (real.value == operation.value && real.result == operation.result);
      if (fits && linearizable(placed, next)) return true;
    }
    return false;
  }

  History history_;
  std::set<std::pair<std::uint32_t, Object>> seen_;
};

struct Shape {
  Type type = Type::Pool;
  std::size_t operations = 10;
  std::size_t reach = 5;    ///< How far a call or a return may lie from the instant of its operation.
  std::size_t values = 0;   ///< 0 for distinct ones.
  std::size_t pending = 0;  ///< Per cent.
  std::size_t changes = 0;  ///< With none, the history is linearizable.
};

/// Runs a sequential object, stretches each instant to an interval, and then tampers with the record.
class Simulation {
 public:
  Simulation(Shape shape, std::uint64_t seed) : shape_(shape), random_(seed), history_{.type = shape.type} {}

  History run() && {
    Object object;
    for (std::size_t i = 0; i < shape_.operations; ++i) {
      Operation operation = invent(i);
      const bool pending = below(100) < shape_.pending;
      if (!pending || below(2) == 0)
        operation = object.perform(shape_.type, history_.symbols, operation, random_());
      operation.call = static_cast<Time>(2 * i) - static_cast<Time>(below(shape_.reach));
      operation.ret = pending ? never : static_cast<Time>(2 * i + below(shape_.reach));
      history_.operations.push_back(operation);
    }
    for (std::size_t i = 0; i < shape_.changes; ++i) tamper();
    for (std::size_t i = 1; i < shape_.operations; ++i) {
      std::swap(history_.operations[i], history_.operations[below(i + 1)]);
    }
    return std::move(history_);
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  Operation invent(std::size_t i) {
    const auto number =
        static_cast<Value>(shape_.values == 0 ? (below(1000) << 24U) + i : below(shape_.values));
    if (is_container(shape_.type)) {
      const bool filling = i % 1000 < std::min<std::size_t>(shape_.operations, 1000) / 2;
      if (below(4) < (filling ? 3U : 1U)) return {.value = number, .action = Action::Insert};
      return {.action = Action::Remove};
    }
    const Action action = spellings(shape_.type)[below(3)].action;
    if (shape_.type == Type::Set) return {.value = number, .action = action};
    const auto key = static_cast<std::uint32_t>(below(8) == 0);
    if (shape_.type == Type::Kv) {
      const std::string text = number == 2 ? "\"01\"" : '"' + std::to_string(number) + '"';
      return {.value = history_.symbols.symbol(text), .key = key, .action = action};
    }
    const Value expected = action == Action::Cas && below(5) > 0 ? static_cast<Value>(below(3)) : nil;
    return {.value = number, .expected = expected, .key = key, .action = action};
  }

  void tamper() {
    Operation& one = history_.operations[below(shape_.operations)];
    Operation& other = history_.operations[below(shape_.operations)];
    const std::size_t how = below(8);
    if (how < 3) {
      const Time shift = static_cast<Time>(below(13)) - 6;
      one.call += shift;
      if (!one.pending()) one.ret += shift;
    } else if (how < 6 && one.action == other.action) {
      std::swap(one.value, other.value);
    } else if (one.action == Action::Remove) {
      one.value = how == 7 ? other.value : nil;
    } else if (shape_.type == Type::Set || one.action == Action::Cas) {
      one.result = !one.result;
    } else if (!one.pending() && !other.pending()) {
      std::swap(one.call, other.call);
      std::swap(one.ret, other.ret);
    }
  }

  Shape shape_;
  std::mt19937_64 random_;
  History history_;
};

}  // namespace heddle::history::testing
