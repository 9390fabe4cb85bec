#pragma once

#include "frontend/ir/program.hpp"

namespace heddle::passes {

/// Fills in `Instruction::live`.
void mark_live_slots(ir::Function& function);

}  // namespace heddle::passes
