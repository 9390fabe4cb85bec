#pragma once

#include <string>

#include "frontend/base/source.hpp"
#include "frontend/heddle/syntax/tree.hpp"
#include "frontend/ir/program.hpp"

namespace heddle {

/// The `x` of `read_x` and `write_x`.
[[nodiscard]] std::string accessor_name(const ir::Program& program, ir::Index variable);

/// The text of the functions that stand for a relaxed read and a write of a variable in the abstract program.
[[nodiscard]] std::string accessors_of(const Source& source, const syntax::Model& model,
                                       const ir::Program& program, ir::Index variable);

}  // namespace heddle
