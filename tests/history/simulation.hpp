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

/// The sequential types, as plainly as they can be put. There is one object for each key.
struct Object {
  std::vector<Value> items;
  Value cell = nil;
  std::string text;

  explicit Object(const History& history)
      : cell(history.type == Type::Counter ? history.initial_count() : history.initial),
        text(history.symbols.content(history.initial)) {}

  friend bool operator<(const Object& a, const Object& b) {
    return std::tie(a.items, a.cell, a.text) < std::tie(b.items, b.cell, b.text);
  }

  /// Gives the operation with its true result. A pool's removal takes the item that `choice` points to.
  Operation perform(History& history, Operation operation, std::size_t choice) {
    const Type type = history.type;
    const auto member = std::ranges::find(items, operation.value);
    switch (operation.action) {
      case Action::Insert: items.push_back(operation.value); break;
      case Action::Drain:
      case Action::Remove: operation.value = items.empty() ? nil : take(type, choice); break;
      case Action::Add:
        operation.result = member == items.end();
        if (operation.result) items.push_back(operation.value);
        break;
      case Action::Discard: operation.result = std::erase(items, operation.value) > 0; break;
      case Action::Contains: operation.result = member != items.end(); break;
      case Action::ReadAll: operation.value = number_of_list(history); break;
      case Action::Read:
        operation.value = type == Type::Kv ? history.symbols.symbol('"' + text + '"') : cell;
        break;
      case Action::Write:
        if (type == Type::Kv) {
          text = history.symbols.content(operation.value);
        } else {
          cell = operation.value;
        }
        break;
      case Action::Append: text += history.symbols.content(operation.value); break;
      case Action::Increase: cell += operation.value; break;
      case Action::Cas:
        operation.result = cell == operation.expected;
        if (operation.result) cell = operation.value;
        break;
    }
    if (type != Type::Queue && type != Type::Stack) std::ranges::sort(items);
    if (operation.blind) operation.result = true;
    return operation;
  }

 private:
  /// Equal lists get equal numbers.
  Value number_of_list(History& history) const {
    auto& lists = history.member_lists;
    const Value number = std::ranges::find(lists, items) - lists.begin();
    if (number == std::ssize(lists)) lists.push_back(items);
    return number;
  }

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

using Objects = std::map<std::uint32_t, Object>;

inline Operation perform(Objects& objects, History& history, const Operation& operation, std::size_t choice) {
  return objects.try_emplace(operation.key, history).first->second.perform(history, operation, choice);
}

/// Tries every order. For at most 32 operations.
class BruteForce {
 public:
  explicit BruteForce(History history) : history_(std::move(history)) {}

  bool linearizable(std::uint32_t placed = 0, const Objects& object = {}) {
    Time deadline = never;
    for (std::size_t i = 0; i < history_.operations.size(); ++i) {
      if ((placed >> i & 1U) == 0) deadline = std::min(deadline, history_.operations[i].ret);
    }
    if (deadline == never) return true;
    if (!seen_.emplace(placed, object).second) return false;
    for (std::size_t i = 0; i < history_.operations.size(); ++i) {
      if ((placed >> i & 1U) != 0 || history_.operations[i].call > deadline) continue;
      if (continues_drain(history_.operations, i) && (placed >> (i - 1) & 1U) == 0) continue;
      if (can_go_on(history_.operations[i], placed | 1U << i, object)) return true;
    }
    return false;
  }

 private:
  bool can_go_on(const Operation& operation, std::uint32_t placed, const Objects& objects) {
    const bool chooses =
        history_.type == Type::Pool && operation.action == Action::Remove && objects.contains(operation.key);
    for (std::size_t choice = 0; choice == 0 || (chooses && choice < objects.at(operation.key).items.size());
         ++choice) {
      Objects next = objects;
      const Operation real = perform(next, history_, operation, choice);
      const bool fits =
          operation.pending() || (real.value == operation.value && real.result == operation.result);
      if (fits && linearizable(placed, next)) return true;
    }
    return false;
  }

  History history_;
  std::set<std::pair<std::uint32_t, Objects>> seen_;
};

struct Shape {
  Type type = Type::Pool;
  std::size_t operations = 10;
  std::size_t reach = 5;    ///< How far a call or a return may lie from the instant of its operation.
  std::size_t values = 0;   ///< 0 for distinct ones.
  std::size_t pending = 0;  ///< Per cent.
  std::size_t changes = 0;  ///< With none, the history is linearizable.
  std::size_t keys = 1;
  bool whole = false;  ///< A set is read whole, and a pool or a queue is drained.
};

/// Runs a sequential object, stretches each instant to an interval, and then tampers with the record.
class Simulation {
 public:
  Simulation(Shape shape, std::uint64_t seed) : shape_(shape), random_(seed), history_{.type = shape.type} {}

  History run() && {
    const bool has_initial =
        shape_.type == Type::CasRegister || shape_.type == Type::Kv || shape_.type == Type::Counter;
    if (has_initial && below(3) == 0) history_.initial = 1;
    only_grows_ = below(2) == 0;
    blind_in_four_ = shape_.type == Type::Set ? 2 * below(3) : 0;
    std::vector<std::vector<Operation>> calls;
    for (std::size_t i = 0; i < shape_.operations; ++i) add_step(i, calls);
    for (std::size_t i = 1; i < calls.size(); ++i) std::swap(calls[i], calls[below(i + 1)]);
    for (const auto& call : calls)
      history_.operations.insert(history_.operations.end(), call.begin(), call.end());
    for (std::size_t i = 0; i < shape_.changes; ++i) tamper();
    for (std::size_t i = 0; i < shape_.operations; ++i) {
      if (!continues_drain(history_.operations, i)) continue;
      history_.operations[i].call = history_.operations[i - 1].call;
      history_.operations[i].ret = history_.operations[i - 1].ret;
    }
    return std::move(history_);
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  /// The removals of a drain make up one call. Those of other clients may come between them.
  void add_step(std::size_t i, std::vector<std::vector<Operation>>& calls) {
    Operation operation = invent(i);
    const bool pending = below(100) < shape_.pending;
    const bool drains = shape_.whole && operation.action == Action::Remove && !pending && below(2) == 0;
    if (drains && drain_ != none) operation.key = calls[drain_].front().key;
    if (!pending || below(2) == 0) operation = perform(objects_, history_, operation, random_());
    if (shape_.type == Type::Mutex && !operation.result) {
      operation = perform(
          objects_, history_,
          {.key = operation.key, .action = operation.action == Action::Add ? Action::Discard : Action::Add},
          0);
    }
    operation.call = static_cast<Time>(2 * i) - static_cast<Time>(below(shape_.reach));
    operation.ret = pending ? never : static_cast<Time>(2 * i + below(shape_.reach));
    if (!drains) {
      calls.push_back({operation});
      return;
    }
    if (drain_ == none) {
      drain_ = static_cast<Index>(calls.size());
      calls.emplace_back();
    }
    operation.expected = drain_;
    calls[drain_].push_back(operation);
    calls[drain_].front().ret = operation.ret;
    if (operation.value == nil) drain_ = none;
  }

  Operation invent(std::size_t i) {
    Operation operation = invent_deed(i);
    operation.key = static_cast<std::uint32_t>(below(4) == 0 ? below(shape_.keys) : 0);
    return operation;
  }

  Operation invent_deed(std::size_t i) {
    const auto number =
        static_cast<Value>(shape_.values == 0 ? (below(1000) << 24U) + i : below(shape_.values));
    if (is_container(shape_.type)) {
      const bool filling = i % 1000 < std::min<std::size_t>(shape_.operations, 1000) / 2;
      if (below(4) < (filling ? 3U : 1U)) return {.value = number, .action = Action::Insert};
      return {.action = Action::Remove};
    }
    if (shape_.type == Type::Mutex) return {.action = spellings(shape_.type)[below(2)].action};
    if (shape_.type == Type::Counter) {
      return {.value = only_grows_ ? number : 2 * number - 1,
              .action = spellings(shape_.type)[below(2)].action};
    }
    const Action action = spellings(shape_.type)[below(shape_.whole ? 4 : 3)].action;
    if (shape_.type == Type::Set) return invent_for_set(action, number);
    if (shape_.type == Type::Kv) {
      const std::string text = number == 2 ? "\"01\"" : '"' + std::to_string(number) + '"';
      return {.value = history_.symbols.symbol(text), .action = action};
    }
    const Value expected = action == Action::Cas && below(5) > 0 ? static_cast<Value>(below(3)) : nil;
    return {.value = number, .expected = expected, .action = action};
  }

  Operation invent_for_set(Action action, Value number) {
    if (shape_.whole && action == Action::Contains && below(2) == 0) action = Action::ReadAll;
    if (shape_.whole && only_grows_ && action == Action::Discard) action = Action::Add;
    if (action == Action::ReadAll) return Object(history_).perform(history_, {.action = action}, 0);
    return {
        .value = number, .action = action, .blind = action != Action::Contains && below(4) < blind_in_four_};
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
    } else if (one.action == Action::Cas ||
               (shape_.type == Type::Set && !one.blind && one.action != Action::ReadAll)) {
      one.result = !one.result;
    } else if (!one.pending() && !other.pending()) {
      std::swap(one.call, other.call);
      std::swap(one.ret, other.ret);
    }
  }

  Shape shape_;
  std::mt19937_64 random_;
  History history_;
  Objects objects_;
  Index drain_ = none;  ///< The call that is draining.
  bool only_grows_ = false;
  std::size_t blind_in_four_ = 0;
};

}  // namespace heddle::history::testing
