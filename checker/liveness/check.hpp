#pragma once

#include "checker/safety/check.hpp"

namespace heddle {

/// Completes the result of `check_safety`: checks the `ltl` properties, and settles `may_be_vacuous`.
/// Any result but `verified` stays as it is.
[[nodiscard]] Result check_liveness(const Inquiry& inquiry, SafetyResult safety);

}  // namespace heddle
