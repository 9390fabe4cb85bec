#include "checker/analysis/safety/sweep.hpp"

#include <algorithm>
#include <stdexcept>

#include "checker/search/distinct.hpp"
#include "checker/search/lift.hpp"
#include "checker/search/shorten.hpp"
#include "checker/semantics/semantics.hpp"
#include "checker/story/explain.hpp"

namespace heddle {

namespace {

Failure shortest_failure(System& system, const std::vector<Hop>& hops, const Showing& showing,
                         Simulator& simulator) {
  const Mark& mark = showing.mark;
  Lift lift(system, simulator);
  for (const Hop hop : hops) lift.follow(hop);
  if (showing.finding.source == Finding::Source::Fault) lift.follow(showing.finding.hop);
  StuckBudget whole{mark.kind == Kind::Deadlock ? StuckBudget::unlimited : 0};
  StuckBudget part{std::min(whole.left, StuckBudget::usual)};
  const auto rerun = [&](const Schedule& schedule) { return replay_to(simulator, schedule, mark, part); };
  std::optional failure = replay_to(simulator, lift.schedule(), mark, whole);
  if (failure) failure = replay_to(simulator, shorten(simulator, *failure, rerun), mark, whole);
  if (!failure) throw std::logic_error("a violation is gone when it is replayed without reduction");
  return *failure;
}

/// Whether some threads are stuck beside running ones, and elsewhere more are stuck with them. Which of those
/// stages a search looks at depends on its reductions.
bool is_stage_of_another(const Showing& showing, std::span<const Showing> all) {
  return showing.finding.source == Finding::Source::Stuck && std::ranges::any_of(all, [&](const Showing& other) {
    return other.mark.kind == Kind::Deadlock && other.mark != showing.mark && std::ranges::includes(other.mark.places, showing.mark.places);
  });
}

}  // namespace

Violations sweep_violations(const Inquiry& inquiry, std::optional<Kind> only_first) {
  Violations sweep;
  const std::optional stopped = until_stopped([&] {
    // `por` keeps some violation but not each, and relies on there being no race. A leak can end a merged
    // step anywhere.
    por::Reductions reductions = inquiry.reductions;
    reductions.por = false;
    if (inquiry.program.semantics.report_leaks) reductions.local = reductions.sharing = false;
    System system = system_of(inquiry.program, {reductions, {.every_violation = true}}, inquiry.watch);
    Simulator simulator(inquiry.program, inquiry.watch);
    const auto tell_each = [&](std::span<const Showing> showings, Driver& driver) {
      for (const Showing& showing : showings) {
        if (only_first && showing.mark.kind != only_first) continue;
        const Failure failure =
            shortest_failure(system, driver.route_to(showing.position), showing, simulator);
        sweep.all.push_back(tell(simulator, inquiry.source, failure));
        if (only_first) return false;
      }
      return true;
    };
    search_distinct_violations(system, inquiry.search, nullptr, {}, sweep.effort, tell_each);
  });
  if (stopped) sweep.stopped = stopped;
  for (std::size_t index = told.size(); index-- > 0;) {
    if (is_stage_of_another(told[index], told)) sweep.violations.erase(sweep.violations.begin() + static_cast<std::ptrdiff_t>(index));
  }
  return sweep;
}

}  // namespace heddle
