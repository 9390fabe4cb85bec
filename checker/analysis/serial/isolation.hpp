#pragma once

#include "checker/analysis/safety/check.hpp"
#include "checker/result/transaction_result.hpp"

namespace heddle {

/// Runs a model with all its transactions at each form. Throws `InputError` if it has none.
[[nodiscard]] IsolationResult compare_isolation(const Inquiry& inquiry);

}  // namespace heddle
