#pragma once

#include "checker/analysis/liveness/circuit.hpp"
#include "checker/search/simulator.hpp"

namespace heddle::liveness {

/// Gives a lasso the plain actions of a circuit in the graph of `reduced`.
void unroll(System& reduced, const Graph& graph, const Circuit& circuit, Simulator& simulator, Lasso& lasso);

}  // namespace heddle::liveness
