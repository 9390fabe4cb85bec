#pragma once

#include "frontend/ir/program.hpp"

namespace heddle::traces {

/// The machine enters `with r when (e)` by one action. Brookes's region acquires `r`, and then reads for `e`
/// one action at a time. This gives a program that does so, except where the entry is part of a larger
/// action.
///
/// If `e` is false, a thread that `retries` releases `r` and starts again. Any other comes to a dead end.
[[nodiscard]] ir::Program with_stepwise_conditions(ir::Program program, bool retries);

/// No trace leads through a state in which a thread stands here.
[[nodiscard]] bool is_dead_end(const ir::Instruction& instruction);

}  // namespace heddle::traces
