#pragma once

#include <vector>

#include "checker/tools/cli/command.hpp"
#include "frontend/ir/program.hpp"

namespace heddle::cli {

/// `--of`
[[nodiscard]] Flags outcome_flags();

/// The globals that `--of` names, or else every scalar `int`, `bool` and enum.
[[nodiscard]] std::vector<ir::Index> outcome_variables(const Call& call, const ir::Program& program);

}  // namespace heddle::cli
