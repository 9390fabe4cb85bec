#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// Decides a pool, a queue, a stack or a priority queue, and shrinks the core. No operation has a key,
/// and no insertion is of `nil`.
[[nodiscard]] Decision decide_container(const History& history, bool want_witness, Allowance& budget);

}  // namespace heddle::history
