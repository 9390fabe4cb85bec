#include "checker/liveness/unroll.hpp"

#include <map>

#include "checker/explore/lift.hpp"
#include "checker/liveness/brancher.hpp"
#include "checker/liveness/likeness.hpp"

namespace heddle::liveness {

// With symmetry a round of the loop may leave the threads in each other's places, so it can take several.
void unroll(System& reduced, const Circuit& circuit, Simulator& simulator, Lasso& lasso) {
  Lift lift(reduced, simulator);
  Brancher brancher(reduced);
  const auto follow = [&](const std::vector<Leg>& legs) {
    for (const Leg leg : legs) {
      reduced.watch.poll();
      State state = lift.state();
      const std::span<const Brancher::Branch> branches = brancher.branch(state);
      if (!brancher.is_final()) lift.follow(branches[leg.edge].hop);
    }
  };
  follow(circuit.lead_in);
  Likeness likeness(simulator);
  std::map<State, std::ptrdiff_t> rounds;
  while (rounds.try_emplace(likeness.now(), std::ssize(lift.schedule())).second) follow(circuit.loop);
  const auto middle = lift.schedule().begin() + rounds.at(likeness.now());
  lasso.lead_in.assign(lift.schedule().begin(), middle);
  lasso.loop.assign(middle, lift.schedule().end());
}

}  // namespace heddle::liveness
