#include "checker/analysis/safety/sweep.hpp"

#include <algorithm>
#include <stdexcept>

#include "checker/analysis/safety/buffer_bound.hpp"
#include "checker/search/distinct.hpp"
#include "checker/search/lift.hpp"
#include "checker/search/shorten.hpp"
#include "checker/semantics/semantics.hpp"
#include "checker/semantics/weak_memory/weak_memory.hpp"
#include "checker/story/explain.hpp"

namespace heddle {

namespace {

Counterexample shortest_counterexample(Lift& lift, const std::vector<Transition>& transitions,
                                       const NearestViolation& nearest, Simulator& simulator) {
  ViolationKey key = nearest.key;
  lift.restart();
  for (const Transition transition : transitions) lift.follow(transition);
  if (nearest.cause.source == ViolationCause::Source::Fault) lift.follow(nearest.cause.transition);
  StuckBudget whole{key.kind == Kind::Deadlock ? StuckBudget::unlimited : 0};
  // The lines of a very long spin are judged by its first steps, and those depend on the reductions.
  if (key.kind == Kind::Deadlock) {
    for (const StateViolation& shown : violations_of(simulator.engine(), simulator.state(), whole)) {
      if (shown.key.kind == Kind::Deadlock) key = shown.key;
    }
  }
  StuckBudget part{std::min(whole.left, StuckBudget::usual)};
  const auto rerun = [&](const Schedule& schedule) { return replay_to(simulator, schedule, key, part); };
  std::optional counterexample = replay_to(simulator, lift.schedule(), key, whole);
  if (counterexample)
    counterexample = replay_to(simulator, shorten(simulator, *counterexample, rerun), key, whole);
  if (!counterexample) throw std::logic_error("a violation is gone when it is replayed without reduction");
  return *counterexample;
}

/// Whether some threads are stuck beside running ones, and elsewhere more are stuck with them. Which of those
/// stages a search looks at depends on its reductions.
bool is_stage_of_another(const NearestViolation& nearest, std::span<const NearestViolation> all) {
  return nearest.cause.source == ViolationCause::Source::Stuck &&
         std::ranges::any_of(all, [&](const NearestViolation& other) {
           return other.key.kind == Kind::Deadlock && other.key != nearest.key &&
                  std::ranges::includes(other.key.places, nearest.key.places);
         });
}

/// `is_full` says whether the sweep has ended, but some write found its store buffer full.
Violations sweep_within(const Inquiry& inquiry, std::optional<Kind> only_first, std::size_t buffer_bound,
                        bool& is_full) {
  is_full = false;
  Violations sweep;
  std::vector<NearestViolation> told;
  const std::optional stopped = until_stopped([&] {
    // `por` keeps some violation but not each, and relies on there being no race. A leak can end a merged
    // step anywhere.
    por::Reductions reductions = inquiry.reductions;
    reductions.por = false;
    if (inquiry.program.semantics.report_leaks) reductions.local = reductions.sharing = false;
    System system =
        system_of(inquiry.program, {reductions, {.every_violation = true}, buffer_bound}, inquiry.watch);
    Simulator simulator(inquiry.program, inquiry.watch);
    Lift lift(system, simulator);
    const auto tell_each = [&](std::span<const NearestViolation> nearest_ones, Driver& driver) {
      for (const NearestViolation& nearest : nearest_ones) {
        if (only_first && nearest.key.kind != only_first) continue;
        const Counterexample counterexample =
            shortest_counterexample(lift, driver.route_to(nearest.position), nearest, simulator);
        sweep.all.push_back(tell(simulator, inquiry.source, counterexample));
        told.push_back(nearest);
        if (only_first) return false;
      }
      return true;
    };
    search_distinct_violations(system, inquiry.search, nullptr, {}, sweep.effort, tell_each);
    sweep.stopped = weak_memory::overflow_of(system);
    is_full = sweep.stopped.has_value();
  });
  if (stopped) sweep.stopped = stopped;
  for (std::size_t index = told.size(); index-- > 0;) {
    if (is_stage_of_another(told[index], told))
      sweep.all.erase(sweep.all.begin() + static_cast<std::ptrdiff_t>(index));
  }
  return sweep;
}

}  // namespace

Violations sweep_violations(const Inquiry& inquiry, std::optional<Kind> only_first) {
  Violations best;
  bool is_full = true;
  for (std::size_t bound = least_buffer_bound; is_full && bound <= run_limits::buffered_writes; bound *= 2) {
    Violations sweep = sweep_within(inquiry, only_first, bound, is_full);
    if (sweep.stopped && sweep.all.size() < best.all.size()) sweep.all = std::move(best.all);
    best = std::move(sweep);
  }
  return best;
}

}  // namespace heddle
