#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "checker/machine/collector.hpp"
#include "checker/machine/stepper.hpp"
#include "checker/machine/teller.hpp"
#include "checker/machine/thread_facts.hpp"

namespace heddle {

/// Takes a path, and leaves the garbage where it is. A change of the length comes before any that needs it.
inline void take(State& state, const Path& path) {
  for (const Change change : path.changes) {
    if (change.address == 0) state.resize(change.value);
    state[change.address] = change.value;
  }
}

/// A thread that has not ended, and its next step.
struct LiveThread {
  Address thread = 0;
  ThreadId id = ended_thread;
  const Step* step = nullptr;
};

/// What a state is, as far as its threads tell. It is one byte, since the search copies it for every state.
struct StateKind {
  bool is_initialising : 1 = false;  ///< Only `init` moves, and no property is looked at.
  bool is_final : 1 = false;
  bool is_cut : 1 = false;
  bool is_ending : 1 = false;  ///< Only daemons are left. They have stopped, and any store buffers drain.

  bool ignores_deadlock : 1 = false;
  // Only `Engine::settle` sets these.
  bool is_at_rest : 1 = false;    ///< Every thread but the daemons rests or has ended.
  bool stands_still : 1 = false;  ///< No thread has a real path, so the state repeats for ever.

  [[nodiscard]] bool may_deadlock() const {
    return !is_ending && !is_cut && !ignores_deadlock && !is_at_rest;
  }
  [[nodiscard]] bool evaluates(const ir::Property& property) const {
    return !is_initialising && (is_final || property.kind != ir::PropertyKind::Final);
  }
};

/// Whether one way in which a property's evaluation can go is a violation.
[[nodiscard]] inline bool violates(const ir::Property& property, Path::Flags flags, Word result) {
  return (flags & Path::fault) != 0 || (result == 0 && property.kind != ir::PropertyKind::Sometimes);
}

/// All that one worker needs to go from state to state.
class Engine {
 public:
  explicit Engine(System& of)
      : system(of),
        stepper(of),
        facts(of),
        collector(of, facts),
        sorts_threads_(!of.symmetric.empty() || of.renames_ids ||
                       (of.setup.reductions.symmetry && of.tables.roles().has_spawns())) {}

  /// Lists the threads that may move, without their steps.
  StateKind list_live_threads(const State& state, std::vector<LiveThread>& live_threads) {
    std::size_t count = 0;
    system.for_each_thread(state, [&](Address /*thread*/) { ++count; });
    live_threads.resize(count);
    LiveThread* next = live_threads.data();
    system.for_each_thread(state, [&](Address thread) {
      *next = {thread, ThreadId(state[thread])};
      next += static_cast<std::size_t>(next->id != ended_thread);
    });
    live_threads.resize(static_cast<std::size_t>(next - live_threads.data()));
    return keep_live_threads(live_threads);
  }

  /// Of all the threads that have not ended, keeps those that may move.
  StateKind keep_live_threads(std::vector<LiveThread>& live_threads) {
    bool is_awaited = false;
    bool is_cut = false;
    for (const LiveThread& live : live_threads) {
      const ThreadFacts::Facts& known = facts[live.id];
      is_awaited |= known.is_awaited;
      is_cut |= known.is_cut;
    }
    if (!is_awaited)
      std::erase_if(live_threads,
                    [&](const LiveThread& live) { return !system.chunk(live.id).has_buffered_writes(); });
    const bool is_initialising = system.program.init != ir::no_index && is_awaited &&
                                 live_threads.front().thread == system.first_starter;
    if (is_initialising) live_threads.resize(1);
    return {is_initialising, live_threads.empty(), is_cut, !is_awaited,
            !is_initialising && system.program.semantics.deadlock == ir::DeadlockRule::Ignore};
  }

  /// Adds what the steps of the live threads tell.
  void settle(StateKind& kind, std::span<const LiveThread> live_threads) {
    if (kind.is_initialising || kind.is_cut) return;
    kind.is_at_rest = std::ranges::all_of(live_threads, [&](const LiveThread& live) {
      return (live.step->flags & Path::rests) != 0 || !facts[live.id].is_awaited;
    });
    kind.stands_still = std::ranges::none_of(live_threads, [](const LiveThread& live) {
      return (live.step->flags & (Path::real | Path::partial)) != 0;
    });
    kind.is_final = kind.is_at_rest && kind.stands_still;
  }

  /// Lists the threads that may move, with their steps.
  StateKind list_steps(State& state, std::vector<LiveThread>& live_threads) {
    StateKind kind = list_live_threads(state, live_threads);
    for (LiveThread& live : live_threads) live.step = &stepper.step(state, live.thread);
    settle(kind, live_threads);
    return kind;
  }

  [[nodiscard]] bool sorts_threads() const { return sorts_threads_; }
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

  [[nodiscard]] std::shared_ptr<const ToldStep> tell(State& state, Address thread, Telling telling,
                                                     std::span<const Address> ranks = {}) {
    return teller_.tell(stepper.machine(), state, thread, telling, ranks);
  }

  const State& initial_state() { return collector.collect(draft_ = system.initial_state()); }

  System& system;
  Stepper stepper;
  ThreadFacts facts;
  Collector collector;

 private:
  bool sorts_threads_;
  State draft_;
  Teller teller_;
};

}  // namespace heddle
