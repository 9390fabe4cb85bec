#include "checker/safety/sweep.hpp"

#include <stdexcept>

#include "checker/explore/lift.hpp"
#include "checker/explore/offences.hpp"
#include "checker/explore/shorten.hpp"
#include "checker/story/explain.hpp"

namespace heddle {

Sweep sweep_violations(const Inquiry& inquiry) {
  Sweep sweep;
  const std::optional stopped = until_stopped([&] {
    por::Reductions reductions = por::Reductions::none();
    reductions.symmetry = inquiry.reductions.symmetry;
    System system(inquiry.program, {reductions}, inquiry.watch);
    Simulator simulator(inquiry.program, inquiry.watch);
    SearchOptions options = inquiry.search;
    options.scouts = false;
    options.on_offence = [&](const Mark& mark, const std::vector<Hop>& hops) {
      Lift lift(system, simulator);
      for (const Hop hop : hops) lift.follow(hop);
      const auto judge = [&](const Schedule& schedule) { return replay_to(simulator, schedule, mark); };
      std::optional failure = judge(lift.schedule());
      if (failure) failure = judge(shorten(simulator, *failure, judge));
      if (!failure) throw std::logic_error("a violation is gone when it is replayed without reduction");
      sweep.violations.push_back(tell(simulator, inquiry.source, *failure));
    };
    const Exploration found = search(system, options);
    sweep.effort = found.effort;
    sweep.stopped = found.stopped;
  });
  if (stopped) sweep.stopped = stopped;
  return sweep;
}

}  // namespace heddle
