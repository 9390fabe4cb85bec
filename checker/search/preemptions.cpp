// This is the iterative context bounding of Musuvathi and Qadeer (PLDI 2007), with stored states.

#include "checker/search/preemptions.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>
#include <utility>
#include <vector>

#include "checker/search/expander.hpp"

namespace heddle {
namespace {

class Bounder {
 public:
  Bounder(System& system, BoundedSearch& result)
      : expander_(system), engine_(expander_.engine), result_(result) {}

  void run(std::uint64_t bound) {
    add(engine_.initial_state(), {}, 0);
    for (std::size_t first = 0;; ++result_.preemptions) {
      for (std::size_t next = first; next < visits_.size(); ++next) {
        if (!expand(next, false)) return;
      }
      const std::size_t end = visits_.size();
      const std::size_t known = states_.size();
      for (std::size_t next = std::exchange(first, end); next < end; ++next) {
        if (!expand(next, true)) return;
        result_.has_met_bound = result_.preemptions == bound && states_.size() > known;
        if (result_.has_met_bound) return;
      }
      // If no step leads out of the states so far, they are all there are.
      if (states_.size() == known) return;
    }
  }

 private:
  /// A state, and the thread that has moved last, unless that has ended.
  struct Visit {
    Word state = 0;
    Address current = 0;
    std::size_t parent = 0;
    Transition way;
  };

  void add(const State& state, Transition way, std::size_t parent) {
    Address current = way.thread == 0 ? Address() : engine_.collector.moved(way.thread);
    if (current != 0 && state[current] == ended_thread) current = 0;
    const Word id = states_.intern(state);
    if (seen_.insert(std::uint64_t{id} << 32U | current).second)
      visits_.push_back({id, current, parent, way});
  }

  /// Follows the steps that preempt, or else those that do not. It gives false at a violation.
  bool expand(std::size_t index, bool preempts) {
    const Visit visit = visits_[index];
    engine_.system.watch.poll();
    engine_.system.watch.count(result_.effort.states = states_.size());
    state_.assign(states_[visit.state].begin(), states_[visit.state].end());
    if (const std::optional cause = expander_.inspect(state_)) return report(index, *cause);
    const std::span<const LiveThread> live_threads = expander_.live_threads();
    const bool can_go_on = std::ranges::any_of(live_threads, [&](const LiveThread& live) {
      return live.thread == visit.current && (live.step->flags & Path::real) != 0;
    });
    for (const LiveThread& live : live_threads) {
      if ((can_go_on && live.thread != visit.current) != preempts) continue;
      for (std::uint32_t path = 0; path < live.step->paths.size(); ++path) {
        ++result_.effort.transitions;
        if ((live.step->paths[path].flags & Path::fault) != 0)
          return report(index, {ViolationCause::Source::Fault, {live.thread, path}}, preempts);
        const State& next = engine_.successor(state_, live.step->paths[path]);
        if (engine_.collector.leaked() != 0)
          return report(index, {ViolationCause::Source::Leak, {live.thread, path}}, preempts);
        add(next, {live.thread, path}, index);
      }
    }
    PlainState view(engine_, state_);
    const Expander::Finding cause = preempts ? nullptr : expander_.find_deadlock(view);
    return cause == nullptr || report(index, *cause);
  }

  bool report(std::size_t index, const ViolationCause& cause, bool preempts = false) {
    result_.preemptions += std::uint64_t{preempts};
    std::vector<Transition>& route =
        result_.found.emplace(identify(engine_.system, state_, cause)).transitions.emplace();
    for (; index != 0; index = visits_[index].parent) route.push_back(visits_[index].way);
    std::ranges::reverse(route);
    return false;
  }

  Expander expander_;
  Engine& engine_;
  BoundedSearch& result_;
  VectorSet states_;
  std::unordered_set<std::uint64_t> seen_;
  std::deque<Visit> visits_;
  State state_;
};

}  // namespace

BoundedSearch search_preemptions(System& system, std::uint64_t bound) {
  BoundedSearch result;
  result.stopped = until_stopped([&] { Bounder(system, result).run(bound); });
  return result;
}

}  // namespace heddle
