#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// The search for a queue, on operations that are sorted by call. The nth removal takes what the nth
/// insertion put in, so the search places the two together, and never holds the contents of the queue. The
/// time is polynomial if the number of operations that overlap is bounded, pending ones included.
[[nodiscard]] Decision search_queue(Operations operations, Time horizon, Effort& effort);

}  // namespace heddle::history
