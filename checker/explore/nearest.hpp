#pragma once

#include <optional>

#include "checker/explore/simulator.hpp"

namespace heddle {

/// The fewest actions from the simulator's state to a violation that the state does not show already, or
/// nothing if there is none. It searches without reduction, and leaves the simulator anywhere.
[[nodiscard]] std::optional<Schedule> way_to_nearest_violation(Simulator& simulator);

}  // namespace heddle
