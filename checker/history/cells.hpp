#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// Decides the independent parts of a history in parallel: each key, and each value of a set that is never
/// read whole. Shrinks the core.
[[nodiscard]] Decision decide_cells(const History& history, bool want_witness, const Watch& watch);

}  // namespace heddle::history
