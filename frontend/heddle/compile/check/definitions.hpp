#pragma once

#include <vector>

#include "frontend/heddle/compile/check/context.hpp"
#include "frontend/ir/frontend.hpp"

namespace heddle::compiler {

/// The names that checking has met so far, with their types and uses, in the order of the text.
[[nodiscard]] std::vector<Definition> definitions_of(const Context& context, const syntax::Model& model);

}  // namespace heddle::compiler
