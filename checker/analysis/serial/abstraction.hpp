#pragma once

#include "checker/analysis/safety/check.hpp"
#include "checker/result/transaction_result.hpp"

namespace heddle {

/// Checks the abstraction's soundness, and every property on the abstract program.
[[nodiscard]] AbstractResult check_abstraction(const Inquiry& real);

}  // namespace heddle
