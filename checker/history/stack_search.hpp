#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// The search for a stack, on operations that are sorted by call. What can happen above a value does not
/// depend on what lies below it, so all stacks are kept as one graph, as a GLR parser keeps its own. The time
/// is polynomial if the number of operations that overlap is bounded.
[[nodiscard]] Decision search_stack(Operations operations, Time horizon, Effort& effort);

}  // namespace heddle::history
