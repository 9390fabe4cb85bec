#pragma once

#include <optional>

#include "checker/analysis/safety/check.hpp"

namespace heddle {

struct AbstractResult : Result {
  /// After a failed property: whether the real program does not fail. Nothing if its search was cut short.
  std::optional<bool> spurious;
};

/// Checks the abstraction's soundness, and every property on the abstract program.
[[nodiscard]] AbstractResult check_abstraction(const Inquiry& real, const Verifier& verify);

}  // namespace heddle
