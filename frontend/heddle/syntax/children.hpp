#pragma once

#include <variant>
#include <vector>

#include "frontend/heddle/syntax/tree.hpp"

namespace heddle::syntax {

using Child = std::variant<const Expr*, const Stmt*>;

/// The expressions and statements directly inside a node, in the order of the text.
[[nodiscard]] std::vector<Child> children(Child node);
[[nodiscard]] Place place_of(Child node);

}  // namespace heddle::syntax
