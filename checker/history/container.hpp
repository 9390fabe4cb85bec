#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// Decides a pool, a queue, a stack or a priority queue, and shrinks the core. No insertion is of `nil`.
[[nodiscard]] Decision decide_container(const History& history, bool want_witness, const Watch& watch);

}  // namespace heddle::history
