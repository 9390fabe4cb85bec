#pragma once

#include <functional>
#include <set>
#include <span>

#include "checker/search/driver.hpp"
#include "checker/search/violations.hpp"

namespace heddle {

/// A nearest state that shows a violation.
struct NearestViolation {
  ViolationKey key;
  Position position = 0;
  ViolationCause cause;
};

/// Takes the violations that are new in one level, in the order of their keys, and says whether to go on.
/// The driver gives the way to each.
using OnViolations = std::function<bool(std::span<const NearestViolation>, Driver&)>;

/// Searches a system past its violations, and reports each distinct one that is not `known` once. It starts
/// from `start`, if that is not null. It keeps `effort` up to date, since a limit throws.
void search_distinct_violations(System& system, const SearchOptions& options, const State* start,
                                std::set<ViolationKey> known, Effort& effort, const OnViolations& report);

/// The fewest actions from the simulator's state to a violation that the state does not show already, or
/// nothing if there is none. It searches without reduction, and leaves the simulator anywhere.
[[nodiscard]] std::optional<Schedule> way_to_nearest_violation(Simulator& simulator);

}  // namespace heddle
