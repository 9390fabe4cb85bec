#pragma once

#include <cstdint>

#include "frontend/base/source.hpp"
#include "frontend/heddle/syntax/tree.hpp"

namespace heddle::syntax {

/// Statements, parentheses, arguments and prefix operators inside one another.
inline constexpr std::uint32_t max_nesting = 256;
/// Operators on one path through an expression; `a + b + c` has two.
inline constexpr std::uint32_t max_operator_chain = 1000;

/// Throws `InputError` with every syntax error that it finds.
[[nodiscard]] Model parse(const Source& source);

}  // namespace heddle::syntax
