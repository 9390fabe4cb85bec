#pragma once

#include <span>

#include "checker/explore/team.hpp"
#include "checker/liveness/graph.hpp"
#include "checker/machine/system.hpp"
#include "checker/result/result.hpp"

namespace heddle::liveness {

/// An atom of one member of a family.
struct Atom {
  Index function = 0;
  Word member = 0;
};

/// Fills an empty graph with the states of a system that is known to be safe. The numbers of the nodes do
/// not depend on the size of the team. It keeps `effort` up to date, in case it is stopped.
void survey(System& system, std::span<const Atom> atoms, Team& team, Graph& graph, Effort& effort);

}  // namespace heddle::liveness
