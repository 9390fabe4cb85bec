#pragma once

#include "frontend/ir/program.hpp"

namespace heddle::por {

/// Whether the jump back at `pc` closes a loop such as `for (...; i < n; i++)`, whose body changes neither
/// `i` nor `n`. Nothing wraps, so no state comes again unless an outer loop starts this one afresh.
[[nodiscard]] bool closes_counted_loop(const ir::Function& function, ir::Index pc);

}  // namespace heddle::por
