#pragma once

#include <vector>

#include "checker/result/watch.hpp"
#include "checker/search/graph.hpp"

namespace heddle {

/// The first node of each terminal component in which a thread that is no daemon never advances, in order.
/// Any state with a stuck thread leads to one. The graph follows each thread, and need not be complete.
[[nodiscard]] std::vector<Node> find_stuck_components(const Graph& graph, const Watch& watch);

}  // namespace heddle
