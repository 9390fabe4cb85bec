#pragma once

#include "frontend/heddle/compile/checked.hpp"
#include "frontend/ir/program.hpp"

namespace heddle::compiler {

/// Turns each routine into register code, by the rules in `ir::Function`. It cannot fail.
[[nodiscard]] ir::Program lower(Checked checked);

}  // namespace heddle::compiler
