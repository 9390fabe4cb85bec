#pragma once

#include "frontend/heddle/compile/check/context.hpp"

namespace heddle::compiler {

/// Checks the body of a function, a thread or `init`, with its parameters in scope.
void check_body(Context& context, const Routine& routine);

}  // namespace heddle::compiler
