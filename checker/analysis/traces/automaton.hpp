#pragma once

#include <cstdint>
#include <vector>

#include "checker/analysis/traces/action_graph.hpp"
#include "checker/result/watch.hpp"

namespace heddle::traces {

/// A set of traces in which each has exactly one path, from state 0. No edge leads to a dead end.
struct Automaton {
  struct Edge {
    Label label = Alphabet::silent;
    std::uint32_t to = 0;
  };
  struct State {
    std::vector<Edge> edges;  ///< In the order of their text.
    bool accepts = false;
    bool is_known = false;    ///< If not, it lies past the greatest length, and its edges are missing.
    bool is_endless = false;  ///< A cycle can be reached from it.
  };

  std::vector<State> states;
};

/// The subset construction, as far as `max_length` actions from the start.
[[nodiscard]] Automaton determinise(ActionGraph& graph, const Alphabet& alphabet, std::size_t max_length,
                                    const Watch& watch);

/// By state, the sources of its incoming edges.
[[nodiscard]] std::vector<std::vector<std::uint32_t>> predecessors(const Automaton& automaton);

}  // namespace heddle::traces
