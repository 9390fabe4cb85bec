#pragma once

#include "checker/analysis/safety/check.hpp"

namespace heddle {

/// Checks every property of a model. One search serves safety and the `ltl` properties. With `outcomes`, it
/// lists the final values of those globals.
[[nodiscard]] Result check_all(const Inquiry& inquiry,
                               const std::optional<std::vector<Index>>& outcomes = std::nullopt);

}  // namespace heddle
