#include "checker/analysis/liveness/unroll.hpp"

#include <map>

#include "checker/machine/translator.hpp"
#include "checker/search/graph_recorder.hpp"
#include "checker/search/lift.hpp"

namespace heddle::liveness {

// With symmetry a round of the loop may leave the threads in each other's places, so it can take several.
void unroll(System& reduced, const Graph& graph, const Circuit& circuit, Simulator& simulator, Lasso& lasso) {
  Lift lift(reduced, simulator);
  const auto follow = [&](const std::vector<EdgeRef>& refs) {
    for (const EdgeRef ref : refs) {
      const Graph::Edge edge = graph[ref.from].edge(ref.edge);
      if (edge.seat != no_seat) lift.follow({thread_in_seat(reduced, lift.state(), edge.seat), edge.path});
    }
  };
  follow(circuit.lead_in);

  // A simulator keeps its garbage and its dead variables, so its states are compared without those.
  Translator essence(simulator.system(), {.local = true});
  std::map<State, std::ptrdiff_t> rounds;
  while (rounds.try_emplace(essence(simulator.state()), std::ssize(lift.schedule())).second)
    follow(circuit.loop);
  const auto middle = lift.schedule().begin() + rounds.at(essence(simulator.state()));
  lasso.lead_in.assign(lift.schedule().begin(), middle);
  lasso.loop.assign(middle, lift.schedule().end());
}

}  // namespace heddle::liveness
