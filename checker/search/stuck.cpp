#include "checker/search/stuck.hpp"

#include <algorithm>
#include <optional>

#include "checker/machine/translator.hpp"
#include "checker/search/deadlock.hpp"
#include "checker/search/expander.hpp"
#include "checker/search/options.hpp"
#include "checker/search/stuck_walk.hpp"

namespace heddle {
namespace {

constexpr std::size_t cost_of_state = 16;
constexpr std::size_t cost_of_translator = 16384;

bool spend(StuckBudget& budget, std::size_t cost) {
  const bool can_afford = budget.left >= cost;
  budget.left -= std::min(cost, budget.left);
  return can_afford;
}

/// Whether no real steps from a state let one thread advance, or lead to a cut or a violation.
bool never_advances(Expander& expander, State state, Address watched, StuckBudget& budget) {
  Engine& engine = expander.engine;
  // Each is a state, and after it the address of the thread. They are numbered in order of arrival.
  VectorSet seen;
  state.push_back(watched);
  static_cast<void>(seen.intern(state));
  State next;
  for (Word id = 1; id <= seen.size(); ++id) {
    engine.system.watch.poll();
    watched = Address(seen[id].back());
    state.assign(seen[id].begin(), seen[id].end() - 1);
    if (!spend(budget, cost_of_state + state.size() / 16) || expander.inspect(state) ||
        (expander.flags() & (Path::cut | Path::fault | Path::partial)) != 0 ||
        (engine.stepper.step(state, watched).flags & Path::advances) != 0)
      return false;
    expander.choose_ample_set();
    for (std::size_t index = 0; index < expander.live_threads().size(); ++index) {
      const Step& step = *expander.live_threads()[index].step;
      if (!expander.is_in_ample_set(index) || (step.flags & Path::real) == 0) continue;
      for (const Path& path : step.paths) {
        next = engine.successor(state, path);
        if (engine.collector.leaked() != 0) return false;
        next.push_back(engine.collector.moved(watched));
        static_cast<void>(seen.intern(next));
      }
    }
  }
  return true;
}

// The threads that still run may have far too many states for a search without reductions.
void keep_stuck(System& system, const State& state, std::vector<Address>& suspects, StuckBudget& budget) {
  std::optional<Translator> translator;
  if (system.setup.reductions == por::Reductions::none() && !system.program.semantics.open) {
    if (!spend(budget, cost_of_translator)) {
      suspects.clear();
      return;
    }
    translator.emplace(system, por::Reductions{.local = true, .sharing = true, .por = true});
  }
  Expander expander(translator ? translator->system() : system);
  const State start = translator ? (*translator)(state) : state;
  std::erase_if(suspects, [&](Address thread) {
    try {
      return !never_advances(expander, start,
                             translator ? translator->engine().collector.moved(thread) : thread, budget);
    } catch (const Stopped& stopped) {
      if (stopped.reason != Stop::Size) throw;
      return true;
    }
  });
}

}  // namespace

std::optional<Deadlock> deadlock_of(Engine& engine, State state, StuckBudget& budget) {
  engine.stepper.forget_recent();
  std::vector<LiveThread> live_threads;
  const StateKind kind = engine.list_steps(state, live_threads);
  if (!kind.may_deadlock() ||
      (engine.system.program.semantics.deadlock == ir::DeadlockRule::Standstill && !kind.stands_still))
    return std::nullopt;
  const std::vector<Address> restless = restless_threads(live_threads);
  Deadlock found{ViolationCause::Source::Stuck, locked_out_threads(engine, state, live_threads)};
  if (is_deadlock(engine, state)) {
    found = {ViolationCause::Source::Deadlock, restless};
  } else if (found.stuck.empty() && budget.left > 0) {
    StuckWalk walk(engine, Thresholds().steps_of_stuck_test * (budget.cleared != nullptr ? 64 : 1),
                   budget.cleared);
    found.stuck = walk.suspects(state);
    spend(budget, walk.steps());
    if (!found.stuck.empty()) keep_stuck(engine.system, state, found.stuck, budget);
  }
  return found.stuck.empty() ? std::nullopt : std::optional(found);
}

}  // namespace heddle
