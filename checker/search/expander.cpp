#include "checker/search/expander.hpp"

#include <algorithm>
#include <utility>

#include "checker/search/deadlock.hpp"

namespace heddle {

void Sightings::add(Sightings other) {
  final_state = final_state || other.final_state;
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
      reports_races_(system.program.semantics.report_races) {
  sightings.witnessed.resize(system.program.properties.size());
}

void Expander::note_outcome(const State& state) {
  outcome_.clear();
  for (const Index variable : engine.system.setup.observers.outcomes) {
    for (Index i = 0; i < engine.system.program.variables[variable].size; ++i)
      outcome_.push_back(engine.system.global_value(state, variable, i));
  }
  sightings.outcomes.add(outcome_);
}

std::optional<Finding> Expander::find_fault() const {
  for (std::size_t i = 0; (any_flags_ & Path::fault) != 0 && i < moves_.size(); ++i) {
    const std::span<const Path> paths = moves_[i].step->paths;
    const auto faulty =
        std::ranges::find_if(paths, [](const Path& path) { return (path.flags & Path::fault) != 0; });
    if (is_chosen(i) && faulty != paths.end())
      return Finding{Finding::Source::Fault,
                     {moves_[i].thread, static_cast<std::uint32_t>(faulty - paths.begin())}};
  }
  return std::nullopt;
}

void Expander::narrow_choice() {
  if (moves_.size() > por::max_threads_to_choose_from) return;
  por::ThreadSet moving = 0;
  por::ThreadSet seeds = 0;
  por::ThreadSet barred = 0;
  for (std::size_t i = 0; i < moves_.size(); ++i) {
    const Step& step = *moves_[i].step;
    moving |= por::ThreadSet{!step.paths.empty()} << i;
    seeds |= por::ThreadSet{(step.flags & Path::real) != 0} << i;
    barred |= por::ThreadSet{is_barred(step)} << i;
  }
  if ((seeds & ~barred) == 0) return;
  futures_.resize(moves_.size());
  for (std::size_t i = 0; i < moves_.size(); ++i) futures_[i] = future_of(moves_[i].id);
  const auto rivals_of = [&](std::size_t move) {
    const por::Footprint& next = moves_[move].step->footprint;
    por::ThreadSet rivals = 0;
    for (std::size_t other = 0; other < futures_.size(); ++other)
      rivals |= por::ThreadSet{next.conflicts_with(futures_[other])} << other;
    return rivals;
  };
  chosen_ = por::ample_set(rivals_of, moving, seeds, barred);
}

std::optional<Finding> Expander::probe_for_deadlock(State& state, bool may_be_total) {
  const bool is_locked_out = !locked_out_threads(engine, state, moves_).empty();
  if (may_be_total && is_deadlock(engine, state)) return Finding{Finding::Source::Deadlock};
  return is_locked_out ? std::optional(Finding{Finding::Source::Stuck}) : std::nullopt;
}

}  // namespace heddle
