#include "checker/analysis/traces/first_race.hpp"

#include <algorithm>

#include "checker/search/lift.hpp"
#include "checker/semantics/semantics.hpp"
#include "checker/store/interner.hpp"
#include "checker/story/explain.hpp"

namespace heddle::traces {
namespace {

struct Arrival {
  std::size_t from = 0;
  Hop hop;
};

Route route_to(std::size_t state, const std::vector<Arrival>& arrivals, const Finding& race) {
  Route route{.finding = race};
  for (; state != 0; state = arrivals[state].from) route.hops.push_back(arrivals[state].hop);
  std::ranges::reverse(route.hops);
  return route;
}

}  // namespace

std::optional<Violation> first_race(const Inquiry& inquiry) {
  System system = system_of(inquiry.program, {}, inquiry.watch);
  Expander expander(system);
  VectorSet states;
  static_cast<void>(states.intern(expander.engine.initial_state()));
  std::vector<Arrival> arrivals(1);
  for (std::size_t next = 0; next < arrivals.size(); ++next) {
    inquiry.watch.poll();
    const Words words = states[static_cast<Word>(next + 1)];
    State state(words.begin(), words.end());
    if (const std::optional race = expander.inspect(state)) {
      Simulator simulator(inquiry.program, inquiry.watch);
      return explain(simulator, inquiry.source, lift(system, route_to(next, arrivals, *race), simulator));
    }
    for (const Move& move : expander.moves()) {
      for (Hop hop{move.thread, 0}; hop.path < move.step->paths.size(); ++hop.path) {
        const Path& path = move.step->paths[hop.path];
        if ((path.flags & Path::fault) == 0 &&
            states.intern(expander.engine.successor(state, path)) > arrivals.size())
          arrivals.push_back({next, hop});
      }
    }
  }
  return std::nullopt;
}

}  // namespace heddle::traces
