#pragma once

#include <span>

#include "frontend/heddle/compile/check/context.hpp"

namespace heddle::compiler {

/// Gives the functions their names and consecutive routines, and gives the index of the first.
Index name_functions(Context& context, std::span<const syntax::Function> functions);
/// Checks the signatures, and then the bodies, of functions that `name_functions` has numbered.
void check_functions(Context& context, std::span<const syntax::Function> functions, Index first);

}  // namespace heddle::compiler
