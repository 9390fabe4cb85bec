#pragma once

#include <vector>

#include "checker/analysis/safety/check.hpp"
#include "checker/result/isolation_level.hpp"

namespace heddle {

/// Runs a model with all its transactions at each form, from the strictest.
[[nodiscard]] std::vector<IsolationLevel> compare_isolation(const Inquiry& inquiry, const Verifier& verify);

}  // namespace heddle
