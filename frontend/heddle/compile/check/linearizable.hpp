#pragma once

#include "frontend/heddle/compile/check/context.hpp"

namespace heddle::compiler {

/// Checks the model's `linearizable` declaration, if it has one, and marks the functions that are its
/// operations.
void check_linearizable(Context& context, const syntax::Model& model);

}  // namespace heddle::compiler
