#pragma once

#include "checker/analysis/safety/check.hpp"

namespace heddle {

struct Sweep {
  std::vector<Violation> violations;  ///< The nearest to the initial state first.
  std::optional<Stopped> stopped;     ///< If so, there may be more.
  Effort effort;
};

/// Finds each distinct violation that a finite execution can have; see `Mark`. It goes on past races and
/// false properties, but not past an action that fails or leaks.
///
/// Of the reductions it uses only `symmetry`. The others keep some violation if there is any, not each.
[[nodiscard]] Sweep sweep_violations(const Inquiry& inquiry);

}  // namespace heddle
