#pragma once

#include "frontend/heddle/compile/check/context.hpp"

namespace heddle::compiler {

/// Each checks the operands and gives the type, and the value if that is constant. An operation that
/// would be an `arithmetic` violation is not constant: it fails only if it runs.
Meaning check_operator(Context& context, const syntax::Unary& node);
Meaning check_operator(Context& context, const syntax::Binary& node);
Meaning check_operator(Context& context, const syntax::Conditional& node);

}  // namespace heddle::compiler
