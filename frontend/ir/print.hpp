#pragma once

#include <string>

#include "frontend/ir/program.hpp"

namespace heddle::ir {

/// As a model writes it.
[[nodiscard]] std::string type_name(const Program& program, Type type);

/// `grid[1][2]`, for one element of a fixed array; for a scalar, just its name.
[[nodiscard]] std::string element_name(std::string name, const std::vector<Index>& dimensions,
                                       const std::vector<Axis>& axes, Index element);

/// The program as text for people to read: its tables, then the code of each function.
[[nodiscard]] std::string to_text(const Program& program);

/// Equal for two semantics just if they are equal.
[[nodiscard]] std::string to_text(const Semantics& semantics);

}  // namespace heddle::ir
