#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// Lets a search look at a stretch out of the middle of a history.
struct Scope {
  bool fresh = true;     ///< If not, a cell may hold anything at first.
  Time horizon = never;  ///< What returns after this need not be placed.
};

/// Decides any operations of the history's type exactly, in exponential time at worst. They
/// must all have the same key. Gives a witness, or the stuck operation and a rough core.
[[nodiscard]] Decision search(const History& history, Operations operations, Scope scope,
                              Allowance& allowance);

/// The search for a queue, on operations that are sorted by call. The nth removal takes what the nth
/// insertion put in, so the search places the two together, and never holds the contents of the queue. The
/// time is polynomial if the number of operations that overlap is bounded, pending ones included.
[[nodiscard]] Decision search_queue(Operations operations, Time horizon, Allowance& allowance);

/// The search for a stack, on operations that are sorted by call. What can happen above a value does not
/// depend on what lies below it, so all stacks are kept as one graph, as a GLR parser keeps its own. The time
/// is polynomial if the number of operations that overlap is bounded.
[[nodiscard]] Decision search_stack(Operations operations, Time horizon, Allowance& allowance);

/// The operations in the order of their calls, less the pending ones that no legal order needs.
[[nodiscard]] Indices relevant(const History& history, Operations operations);

/// The pending operations in pools of twins. The operations are sorted by call, and so is each pool.
[[nodiscard]] std::vector<Indices> pools_of(Operations operations);

/// What a search says if no order gets past a return. The core has the operations called by then, from where
/// a container was last surely empty with nothing under way. The operations are sorted by call.
[[nodiscard]] Decision refusal_at(Operations operations, Index stuck);

}  // namespace heddle::history
