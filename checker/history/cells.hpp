#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// Decides a set, a register or a key-value store: key by key, in parallel. Shrinks the core.
[[nodiscard]] Decision decide_cells(const History& history, bool want_witness, const Watch& watch);

}  // namespace heddle::history
