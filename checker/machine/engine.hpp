#pragma once

#include "checker/machine/collector.hpp"
#include "checker/machine/stepper.hpp"
#include "checker/machine/thread_facts.hpp"

namespace heddle {

/// Takes a path, and leaves the garbage where it is. A change of the length comes before any that needs it.
inline void take(State& state, const Path& path) {
  for (const Change change : path.changes) {
    if (change.address == 0) state.resize(change.value);
    state[change.address] = change.value;
  }
}

/// All that one worker needs to go from state to state.
class Engine {
 public:
  explicit Engine(System& of)
      : system(of),
        stepper(of),
        facts(of),
        collector(of, facts),
        sorts_threads_(!of.symmetric.empty() ||
                       (of.setup.reductions.symmetry && of.tables.roles().has_spawns())) {}

  /// If not, a state in normal form is still so after the path's changes.
  [[nodiscard]] bool must_collect(const Path& path) const {
    return sorts_threads_ || (path.flags & Path::reshapes) != 0;
  }

  /// The normal form of the state after a path. It is valid, and `collector` tells of it, until the next
  /// call.
  const State& successor(const State& state, const Path& path) {
    draft_ = state;
    take(draft_, path);
    return collector.collect(draft_);
  }

  const State& initial_state() { return collector.collect(draft_ = system.initial_state()); }

  System& system;
  Stepper stepper;
  ThreadFacts facts;
  Collector collector;

 private:
  bool sorts_threads_;
  State draft_;
};

}  // namespace heddle
