#pragma once

#include "checker/search/simulator.hpp"
#include "checker/analysis/liveness/circuit.hpp"

namespace heddle::liveness {

/// Gives a lasso the plain actions of a circuit in the graph of `reduced`.
void unroll(System& reduced, const Graph& graph, const Circuit& circuit, Simulator& simulator, Lasso& lasso);

}  // namespace heddle::liveness
