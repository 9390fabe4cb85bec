#pragma once

#include <string>
#include <vector>

#include "frontend/ir/program.hpp"

namespace heddle {

/// The globals of these names, or every scalar `int`, `bool` and enum if there are none. Throws `InputError`.
[[nodiscard]] std::vector<ir::Index> outcome_variables(const ir::Program& program,
                                                       const std::vector<std::string>& wanted);

}  // namespace heddle
