#pragma once

#include "frontend/ir/program.hpp"

namespace heddle::passes {

/// Makes a compiled program ready to run. At `word` granularity, call it only once.
void prepare(ir::Program& program);

}  // namespace heddle::passes
