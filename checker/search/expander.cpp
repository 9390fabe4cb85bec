#include "checker/search/expander.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "checker/search/deadlock.hpp"

namespace heddle {

void Observations::add(Observations other) {
  final_state = final_state || other.final_state;
  standstill = standstill || other.standstill;
  path_flags |= other.path_flags;
  witnessed.resize(other.witnessed.size());
  for (std::size_t i = 0; i < witnessed.size(); ++i) witnessed[i] = witnessed[i] || other.witnessed[i];
  outcomes.merge(std::move(other.outcomes));
}

Expander::Expander(System& system, std::span<const por::Footprint> guess)
    : engine(system),
      guess_(guess),
      uses_por_(system.setup.reductions.por),
      has_properties_(!system.program.properties.empty()),
      reports_races_(system.program.semantics.report_races),
      minds_spinning_(system.program.semantics.deadlock == ir::DeadlockRule::Stuck) {
  observations.witnessed.resize(system.program.properties.size());
}

void Expander::note_outcome(const State& state) {
  outcome_.clear();
  for (const Index variable : engine.system.setup.observers.outcomes) {
    for (Index i = 0; i < engine.system.program.variables[variable].size; ++i)
      outcome_.push_back(engine.system.global_value(state, variable, i));
  }
  observations.outcomes.add(outcome_);
}

std::optional<ViolationCause> Expander::find_fault() const {
  for (std::size_t i = 0; (any_flags_ & Path::fault) != 0 && i < live_threads_.size(); ++i) {
    const std::span<const Path> paths = live_threads_[i].step->paths;
    const auto faulty =
        std::ranges::find_if(paths, [](const Path& path) { return (path.flags & Path::fault) != 0; });
    if (is_in_ample_set(i) && faulty != paths.end())
      return ViolationCause{ViolationCause::Source::Fault,
                            {live_threads_[i].thread, static_cast<std::uint32_t>(faulty - paths.begin())}};
  }
  return std::nullopt;
}

void Expander::narrow_ample_set() {
  if (live_threads_.size() > por::max_threads_to_choose_from) return;
  por::ThreadSet moving = 0;
  por::ThreadSet seeds = 0;
  por::ThreadSet barred = 0;
  for (std::size_t i = 0; i < live_threads_.size(); ++i) {
    const Step& step = *live_threads_[i].step;
    moving |= por::ThreadSet{!step.paths.empty()} << i;
    seeds |= por::ThreadSet{(step.flags & Path::real) != 0} << i;
    barred |= por::ThreadSet{is_barred(step)} << i;
  }
  if ((seeds & ~barred) == 0) return;
  futures_.resize(live_threads_.size());
  for (std::size_t i = 0; i < live_threads_.size(); ++i) futures_[i] = future_of(live_threads_[i].id);
  por::ThreadSet counted = 0;
  por::Footprint barred_futures;
  const auto rivals_of = [&](std::size_t live, por::ThreadSet now_barred) {
    const por::Footprint& next = live_threads_[live].step->footprint;
    for (por::ThreadSet rest = now_barred & ~std::exchange(counted, now_barred); rest != 0; rest &= rest - 1)
      barred_futures |= futures_[static_cast<std::size_t>(std::countr_zero(rest))];
    if (next.conflicts_with(barred_futures)) return now_barred;
    por::ThreadSet rivals = 0;
    for (std::size_t other = 0; other < futures_.size(); ++other)
      rivals |= por::ThreadSet{next.conflicts_with(futures_[other])} << other;
    return rivals;
  };
  ample_set_ = por::ample_set(rivals_of, moving, seeds, barred);
}

Expander::Finding Expander::probe_for_deadlock(State& state, bool may_be_total) {
  const bool is_locked_out = minds_spinning_ && !locked_out_threads(engine, state, live_threads_).empty();
  if (may_be_total && is_deadlock(engine, state))
    return note(ViolationCause{ViolationCause::Source::Deadlock});
  return is_locked_out ? note(ViolationCause{ViolationCause::Source::Stuck}) : nullptr;
}

}  // namespace heddle
