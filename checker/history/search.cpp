#include "checker/history/search.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "checker/history/sorting.hpp"
#include "checker/history/strategy.hpp"

namespace heddle::history {
namespace {

/// Tells whether any completed operation could notice that a pending one took effect.
class Audience {
 public:
  Audience(const History& history, Operations operations) : history_(history) {
    std::unordered_multimap<Value, Value> sources;  // What a pending cas turns into each value.
    std::vector<Value> todo;
    for (const Operation& operation : operations) {
      if (operation.action == Action::Cas && operation.pending()) {
        sources.emplace(operation.value, operation.expected);
      } else if (operation.action == Action::Cas) {
        todo.push_back(operation.expected);
        wants_change_ = wants_change_ || operation.observes();
      } else if (operation.action == Action::Read || operation.action == Action::Remove) {
        if (!operation.pending()) todo.push_back(operation.value);
      }
    }
    for (std::size_t i = 0; i < todo.size(); ++i) {
      if (!wanted_.insert(todo[i]).second) continue;
      for (auto [source, end] = sources.equal_range(todo[i]); source != end; ++source)
        todo.push_back(source->second);
    }
    if (history.type != Type::Kv) return;
    for (const Value value : wanted_) texts_.push_back(history.symbols.content(value));
  }

  [[nodiscard]] bool may_notice(const Operation& operation) const {
    if (operation.observes()) return false;
    const bool is_told_by_value =
        operation.action == Action::Insert || history_.type == Type::CasRegister || history_.type == Type::Kv;
    if (!is_told_by_value || wants_change_) return true;
    if (history_.type != Type::Kv) return wanted_.contains(operation.value);
    const std::string part = history_.symbols.content(operation.value);
    return std::ranges::any_of(texts_,
                               [&](const std::string& text) { return text.find(part) != std::string::npos; });
  }

 private:
  const History& history_;
  std::unordered_set<Value> wanted_;
  std::vector<std::string> texts_;
  bool wants_change_ = false;  ///< A failed `cas` would notice any change.
};

/// The strategies take turns, so the time is at most a few times that of the best one for this history.
Decision race(const Problem& problem) {
  const std::unique_ptr<Strategy> plain = depth_first(problem);
  const std::uint64_t head_start = 2000 + 8 * problem.operations.size();
  const bool is_alone = std::ranges::any_of(problem.operations, &Operation::drains);
  if (auto decision = plain->advance(is_alone ? Allowance::unlimited : head_start))
    return std::move(*decision);
  const std::unique_ptr<Strategy> relaxed = sweep(problem, Overflow::Merge);
  const std::unique_ptr<Strategy> restricted = sweep(problem, Overflow::Drop);
  for (constexpr std::uint64_t turn = 4000;;) {
    if (auto decision = relaxed->advance(turn)) return std::move(*decision);
    if (auto decision = restricted->advance(turn)) return std::move(*decision);
    if (auto decision = plain->advance(turn / 4)) return std::move(*decision);
  }
}

Decision search_sorted(const History& history, Operations operations, Scope scope, Allowance& allowance) {
  if (history.type == Type::Stack) return search_stack(operations, scope.horizon, allowance);
  if (history.type == Type::Queue) return search_queue(operations, scope.horizon, allowance);
  return race({operations, *specify(history, operations), pools_of(operations), scope, allowance});
}

}  // namespace

std::vector<Indices> pools_of(Operations operations) {
  std::vector<Indices> pools;
  std::map<std::tuple<Action, Value, Value>, std::size_t> kinds;
  for (Index i = 0; i < operations.size(); ++i) {
    const Operation& operation = operations[i];
    if (!operation.pending()) continue;
    const Value value = operation.action == Action::Remove ? nil : operation.value;
    const auto [kind, added] = kinds.try_emplace({operation.action, value, operation.expected}, pools.size());
    if (added) pools.emplace_back();
    pools[kind->second].push_back(i);
  }
  return pools;
}

Decision refusal_at(Operations operations, Index stuck) {
  Decision decision{.pattern = Pattern::ImpossibleResult, .stuck = stuck};
  Time returned = std::numeric_limits<Time>::min();
  std::int64_t size = 0;
  for (Index i = 0; i < operations.size() && operations[i].call <= operations[stuck].ret; ++i) {
    const Operation& operation = operations[i];
    if (size == 0 && returned < operation.call) decision.core.clear();
    decision.core.push_back(i);
    returned = std::max(returned, operation.ret);
    // Only a container is known to be as it began, by its size.
    if (operation.action != Action::Remove) {
      ++size;
    } else if (!operation.observes()) {
      --size;
    }
  }
  return decision;
}

Indices relevant(const History& history, Operations operations) {
  std::optional<Audience> audience;
  Indices kept;
  for (const Index index : sorted_by(operations.size(), [&](Index i) { return operations[i].call; })) {
    if (operations[index].pending()) {
      if (!audience) audience.emplace(history, operations);
      if (!audience->may_notice(operations[index])) continue;
    }
    kept.push_back(index);
  }
  return kept;
}

Decision search(const History& history, Operations operations, Scope scope, Allowance& allowance) {
  allowance.spend(operations.size());
  const Indices kept = relevant(history, operations);
  const Big<Operation> sorted = select(operations, kept);
  Decision decision = search_sorted(history, sorted, scope, allowance);
  lift(decision, kept);
  return decision;
}

}  // namespace heddle::history
