#include "checker/history/set.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <queue>
#include <set>

#include "checker/history/search.hpp"
#include "checker/history/shrink.hpp"
#include "checker/history/sorting.hpp"

namespace heddle::history {
namespace {

/// A value is in or out, and each successful `add` or `remove` flips it. A flip that no return needs yet can
/// always wait, and of two like flips the first to return can always go first. So the sweep has no choices.
class Flips {
 public:
  explicit Flips(Operations operations) : operations_(operations), placed_(operations.size()) {}

  void call(Index index) {
    const Operation& operation = operations_[index];
    if (!operation.observes()) {
      flips_.at(needs(operation)).emplace(operation.ret, index);
    } else if (!operation.pending()) {
      needs(operation) == present_ ? place(index) : observers_.push_back(index);
    }
  }

  /// Says whether the operation can be placed by now.
  bool finish(Index index) {
    while (!placed_[index]) {
      auto& flips = flips_.at(present_);
      if (flips.empty()) return false;
      place(flips.top().second);
      flips.pop();
      present_ = !present_;
      for (const Index observer : observers_) place(observer);
      observers_.clear();
    }
    return true;
  }

  Witness witness() && { return std::move(witness_); }

 private:
  using Flip = std::pair<Time, Index>;

  /// Whether the value must be present just before the operation.
  static bool needs(const Operation& operation) {
    return (operation.result || operation.pending()) != (operation.action == Action::Add);
  }

  void place(Index index) {
    placed_[index] = true;
    witness_.push_back({index});
  }

  Operations operations_;
  bool present_ = false;
  std::vector<bool> placed_;
  std::array<std::priority_queue<Flip, std::vector<Flip>, std::greater<>>, 2> flips_;
  std::vector<Index> observers_;  ///< They wait for the next flip.
  Witness witness_;
};

/// Exact and O(n log n), pending operations and repeated additions included. None may be blind.
Decision sweep_member(Operations operations) {
  const auto count = static_cast<Index>(operations.size());
  const auto time = [&](Index event) {
    return event < count ? operations[event].call : operations[event - count].ret;
  };
  Flips sweep(operations);
  for (const Index event : sorted_by(2 * operations.size(), time)) {
    if (event < count) {
      sweep.call(event);
    } else if (time(event) != never && !sweep.finish(event - count)) {
      return {.pattern = Pattern::Membership, .stuck = event - count};
    }
  }
  return {.witness = std::move(sweep).witness()};
}

Decision decide_member(const History& history, Operations operations, Allowance& allowance) {
  if (std::ranges::none_of(operations, &Operation::blind)) return sweep_member(operations);
  Decision decision = search(history, operations, {}, allowance);
  if (decision.pattern) decision.pattern = Pattern::Membership;
  return decision;
}

Projection project_some(const History& history, Operations operations, std::span<const Index> chosen,
                        Value member) {
  Projection projection;
  for (const Index index : chosen) {
    Operation operation = operations[index];
    if (operation.action == Action::ReadAll) {
      if (operation.pending()) continue;
      operation.result = std::ranges::binary_search(history.members(operation), member);
      operation.action = Action::Contains;
      operation.value = member;
    }
    if (operation.value != member) continue;
    projection.operations.push_back(operation);
    projection.origins.push_back(index);
  }
  return projection;
}

/// The values in which something has changed between the stuck operation and the last read before it.
std::set<Value> suspects(const History& history, Operations operations, const Operation& stuck) {
  const Operation* read = nullptr;
  for (const Operation& operation : operations) {
    if (operation.action != Action::ReadAll || operation.ret >= stuck.call) continue;
    if (read == nullptr || operation.call > read->call) read = &operation;
  }
  const std::vector<Value> nothing;
  std::set<Value> values;
  for (const Operation& operation : operations) {
    if (operation.pending() || operation.call > stuck.ret || (read != nullptr && operation.ret < read->call))
      continue;
    if (operation.action != Action::ReadAll) {
      values.insert(operation.value);
    } else if (operation.ret >= stuck.call) {
      std::ranges::set_symmetric_difference(history.members(operation),
                                            read == nullptr ? nothing : history.members(*read),
                                            std::inserter(values, values.end()));
    }
  }
  return values;
}

/// A value that fails by itself, such as one that is lost, makes a clearer report than a whole set does.
Decision blame_member(const History& history, Operations operations, Decision refusal, const Watch& watch) {
  Indices reads;
  std::map<Value, Indices> by_value;
  for (Index i = 0; i < operations.size(); ++i) {
    (operations[i].action == Action::ReadAll ? reads : by_value[operations[i].value]).push_back(i);
  }
  Allowance allowance = effort_to_shrink(watch, operations.size());
  within_allowance([&] {
    for (const Value member : suspects(history, operations, operations[refusal.stuck])) {
      Indices chosen = by_value[member];
      chosen.insert(chosen.end(), reads.begin(), reads.end());
      allowance.spend(chosen.size());
      const Projection projection = project_some(history, operations, chosen, member);
      const Decision decision = decide_member(history, projection.operations, allowance);
      if (decision.linearizable()) continue;
      refusal = {
          .pattern = Pattern::Membership, .stuck = projection.origins[decision.stuck], .member = member};
      return;
    }
  });
  return refusal;
}

}  // namespace

Projection project(const History& history, Operations operations, Value member) {
  return project_some(history, operations, all_indices(operations.size()), member);
}

Decision decide_set(const History& history, Operations operations, Allowance& allowance) {
  if (std::ranges::count(operations, Action::ReadAll, &Operation::action) == 0) {
    Decision decision = decide_member(history, operations, allowance);
    if (decision.pattern && history.type == Type::Mutex) decision.pattern = Pattern::LockOrder;
    return decision;
  }
  Decision decision = search(history, operations, {}, allowance);
  if (decision.linearizable()) return decision;
  return blame_member(history, operations, std::move(decision), allowance.watch());
}

}  // namespace heddle::history
