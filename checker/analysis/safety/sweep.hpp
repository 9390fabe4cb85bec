#pragma once

#include "checker/analysis/safety/check.hpp"

namespace heddle {

/// Finds each distinct violation that a finite execution can have; see `ViolationKey`. It goes on past races
/// and false properties, but not past an action that fails or leaks.
///

/// The nearest to the initial state come first. With `only_first`, it gives just the nearest of that kind.
[[nodiscard]] Violations sweep_violations(const Inquiry& inquiry,
                                          std::optional<Kind> only_first = std::nullopt);

}  // namespace heddle
