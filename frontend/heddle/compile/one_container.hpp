#pragma once

#include "frontend/ir/program.hpp"

namespace heddle::compiler {

/// A history is that of one container. So where its operations are methods, the model may make only one
/// object of their struct. Throws `InputError`.
void require_one_container(const ir::Program& program);

}  // namespace heddle::compiler
