#pragma once

#include "frontend/heddle/compile/check/context.hpp"

namespace heddle::compiler {

/// Checks the declaration of a global (`shape` is `no_index`) or a field, and adds it to the program.
Index check_stored_variable(Context& context, const syntax::Variable& variable, Index shape);
/// Checks the declaration of a local, and brings it into scope.
const Local& check_local(Context& context, const syntax::Variable& variable);

}  // namespace heddle::compiler
