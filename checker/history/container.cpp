#include "checker/history/container.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "checker/history/arrange.hpp"
#include "checker/history/pending.hpp"
#include "checker/history/search.hpp"
#include "checker/history/shrink.hpp"
#include "checker/history/sorting.hpp"
#include "checker/history/witness.hpp"

namespace heddle::history {
namespace {

bool is_pending_removal(const Operation& operation) {
  return operation.action == Action::Remove && operation.pending();
}

/// Decides the values that are inserted once. Deleting the others keeps a legal order legal, so a refusal
/// holds for the whole history. The core leaves out the pending removals.
Decision decide_distinct(Type type, Pairing& pairing, Allowance& allowance) {
  return pairing.violation ? *pairing.violation : share_out(type, pairing.table, pairing.pending, allowance);
}

/// Gives the copies of one value numbers of their own, from `fresh` up, pairing them as a run without
/// overlaps would.
void number_copies(Type type, std::span<Operation> operations, std::span<const Index> run, Value& fresh) {
  Indices order(run.begin(), run.end());
  std::ranges::sort(
      order, {}, [&](Index i) { return std::pair(std::midpoint(operations[i].call, operations[i].ret), i); });
  std::deque<Index> present;
  std::deque<Index> owed;
  for (const Index index : order) {
    Operation& operation = operations[index];
    if (operation.action == Action::Insert) {
      operation.value = fresh++;
      present.push_back(index);
    } else {
      owed.push_back(index);
    }
    if (present.empty() || owed.empty()) continue;
    const auto copy = type == Type::Stack ? present.end() - 1 : present.begin();
    operations[owed.front()].value = operations[*copy].value;
    present.erase(copy);
    owed.pop_front();
  }
}

/// Guesses which copy of a value each removal took. A wrong guess proves nothing.
std::optional<Witness> guess_copies(const History& history, const Watch& watch) {
  Big<Operation> renamed = history.operations;
  std::vector<Value> originals;
  const auto value = [&](Index i) {
    return is_pending_removal(history.operations[i]) ? nil : history.operations[i].value;
  };
  for_each_run(sorted_by(renamed.size(), value), value, [&](std::span<const Index> run) {
    if (value(run[0]) == nil) return;
    auto fresh = static_cast<Value>(originals.size());
    number_copies(history.type, renamed, run, fresh);
    originals.resize(static_cast<std::size_t>(fresh), value(run[0]));
  });
  Pairing pairing = pair_up(renamed);
  Allowance allowance(watch, 1000 + 4 * renamed.size());
  try {
    if (!decide_distinct(history.type, pairing, allowance).linearizable()) return std::nullopt;
  } catch (const Allowance::Spent&) {
    return std::nullopt;
  }
  Witness witness = arrange(history.type, pairing.table, renamed);
  for (Step& step : witness) {
    if (step.taken != nil) step.taken = originals[static_cast<std::size_t>(step.taken)];
  }
  return is_legal(history, witness) ? std::optional(std::move(witness)) : std::nullopt;
}

/// Adds the pending removals that could take a value of the core in time to matter.
Indices with_helpers(Operations operations, Indices core, std::span<const Index> pending_removals) {
  std::map<Value, int> surplus;
  Time last_return = std::numeric_limits<Time>::min();
  for (const Index index : core) {
    const Operation& operation = operations[index];
    surplus[operation.value] += operation.action == Action::Insert ? 1 : -1;
    if (!operation.pending()) last_return = std::max(last_return, operation.ret);
  }
  std::size_t room = 0;
  for (const auto& [value, count] : surplus) room += static_cast<std::size_t>(std::max(count, 0));
  for (const Index index : pending_removals.first(std::min(room, pending_removals.size()))) {
    if (operations[index].call <= last_return) core.push_back(index);
  }
  std::ranges::sort(core);  // That keeps each drain together.
  return core;
}

/// Deletes whole values, and empty removals one by one, while the rest is still refused.
template <class Decide>
void shrink_by_value(Operations operations, std::span<const Index> pending_removals, Decision& decision,
                     Decide decide) {
  std::vector<Indices> groups;
  std::map<Value, std::size_t> group_of;
  for (const Index index : decision.core) {
    const Operation& operation = operations[index];
    if (is_pending_removal(operation)) continue;
    const std::size_t group = operation.value == nil
                                  ? groups.size()
                                  : group_of.try_emplace(operation.value, groups.size()).first->second;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(index);
  }
  const auto members = [&](const Indices& chosen) {
    Indices core;
    for (const Index group : chosen) core.insert(core.end(), groups[group].begin(), groups[group].end());
    return with_helpers(operations, std::move(core), pending_removals);
  };
  Indices kept = all_indices(groups.size());
  shrink(kept, [&](const Indices& rest) {
    const Indices core = members(rest);
    Decision smaller = decide(select(operations, core));
    if (smaller.linearizable()) return false;
    lift(smaller, core);
    decision.pattern = smaller.pattern;
    decision.stuck = smaller.stuck;
    return true;
  });
  decision.core = members(kept);
}

Decision decide_by_search(const History& history, std::span<const Index> pending_removals,
                          Allowance& budget) {
  const Watch& watch = budget.watch();
  if (auto witness = guess_copies(history, watch)) return {.witness = std::move(*witness)};
  Decision decision = search(history, history.operations, {}, budget);
  if (decision.linearizable()) return decision;
  const Scope scope{.horizon = history.operations[decision.stuck].ret};
  Allowance allowance = effort_to_shrink(watch, decision.core.size());
  shrink_by_value(history.operations, pending_removals, decision,
                  [&](Operations part) { return search(history, part, scope, allowance); });
  return decision;
}

}  // namespace

Decision decide_container(const History& history, bool want_witness, Allowance& budget) {
  Pairing pairing = pair_up(history.operations);
  Indices pending_removals;
  for (const Removal& removal : pairing.pending) pending_removals.push_back(removal.operation);
  Decision decision = decide_distinct(history.type, pairing, budget);
  if (decision.linearizable()) {
    if (pairing.repeats || pairing.drains) return decide_by_search(history, pending_removals, budget);
    if (want_witness) decision.witness = arrange(history.type, pairing.table, history.operations);
  } else if (!pairing.violation && !pending_removals.empty()) {
    Allowance allowance = effort_to_shrink(budget.watch(), decision.core.size());
    shrink_by_value(history.operations, pending_removals, decision, [&](Operations part) {
      Pairing smaller = pair_up(part);
      return decide_distinct(history.type, smaller, allowance);
    });
  }
  return decision;
}

}  // namespace heddle::history
