#pragma once

#include "frontend/compile/checked.hpp"
#include "frontend/compile/compile.hpp"
#include "frontend/syntax/tree.hpp"

namespace heddle::compiler {

/// Applies every static rule of the language. Throws `InputError` with the breaches that it finds.
[[nodiscard]] Checked check(const syntax::Model& model, const CompileOptions& options);

}  // namespace heddle::compiler
