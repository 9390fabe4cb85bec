#pragma once

#include "checker/search/simulator.hpp"

namespace heddle {

/// The same actions, from the simulator's current state, in an order with few switches. It swaps only
/// actions that touch different cells, so they lead to the same state, though through other ones.
[[nodiscard]] Schedule gather_turns(Simulator& simulator, const Schedule& schedule);

}  // namespace heddle
