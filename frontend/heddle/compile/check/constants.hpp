#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "frontend/heddle/compile/check/context.hpp"

namespace heddle::compiler {

/// Declares and evaluates the model's constants, in the order of their dependencies, with `-D` applied.
/// Every other name that a constant could refer to must be declared first.
void define_constants(Context& context, std::span<const syntax::Constant> constants,
                      std::span<const std::string> defines);

/// The value of an expression that must be constant and fit `wanted`; nothing after an error.
std::optional<std::int32_t> check_constant(Context& context, const syntax::Expr& expr, Type wanted,
                                           std::string_view role);

/// As `check_constant`, for an `int` from `least` to `most`. Gives `least` after an error.
Index check_count(Context& context, const syntax::Expr& expr, Index least, Index most, std::string_view role);

}  // namespace heddle::compiler
