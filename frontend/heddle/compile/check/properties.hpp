#pragma once

#include "frontend/heddle/compile/check/context.hpp"

namespace heddle::compiler {

/// Checks the model's invariants, `final`, `sometimes` and `ltl` properties, and its abstractions.
void check_properties(Context& context, const syntax::Model& model);

}  // namespace heddle::compiler
