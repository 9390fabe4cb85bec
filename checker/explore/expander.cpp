#include "checker/explore/expander.hpp"

#include <algorithm>

#include "checker/explore/races.hpp"

namespace heddle {

void Sightings::add(const Sightings& other) {
  final_state = final_state || other.final_state;
  path_flags |= other.path_flags;
  witnessed.resize(other.witnessed.size());
  for (std::size_t i = 0; i < witnessed.size(); ++i) witnessed[i] = witnessed[i] || other.witnessed[i];
  outcomes.insert(other.outcomes.begin(), other.outcomes.end());
}

Expander::Expander(System& system, std::span<const por::Footprint> guess)
    : engine(system),
      guess_(guess),
      uses_por_(system.setup.reductions.por),
      uses_symmetry_(!system.symmetric.empty() && !system.tracks_dependencies()) {
  sightings.witnessed.resize(system.program.properties.size());
}

std::optional<Finding> Expander::inspect(State& state) {
  const System& system = engine.system;
  engine.stepper.forget_recent();
  moves_.clear();
  flags_ = 0;
  bool is_awaited = false;
  bool is_cut = false;
  system.for_each_thread(state, [&](Address thread) {
    if (state[thread] == ended_thread) return;
    const ThreadFacts::Facts& facts = engine.facts[state[thread]];
    is_awaited |= facts.is_awaited;
    is_cut |= facts.is_cut;
    moves_.emplace_back().thread = thread;
  });
  is_final_ = !is_awaited;
  is_cut_ = is_cut;
  if (is_final_) moves_.clear();
  if (system.is_initialising(state)) {
    moves_.resize(1);
  } else if (is_final_ || !system.program.properties.empty()) {
    if (std::optional finding = check_properties(state)) return finding;
  }

  AccessMasks earlier;
  bool may_race = false;
  for (Move& move : moves_) {
    move.step = &engine.stepper.step(state, move.thread);
    flags_ |= move.step->flags;
    may_race |= earlier.may_race_with(move.step->access_masks);
    earlier |= move.step->access_masks;
  }
  sightings.path_flags |= flags_;
  return may_race && system.program.semantics.report_races ? find_race(moves_) : std::nullopt;
}

std::optional<Finding> Expander::check_properties(State& state) {
  const ir::Program& program = engine.system.program;
  for (Index index = 0; index < program.properties.size(); ++index) {
    const ir::Property& property = program.properties[index];
    if (property.kind == ir::PropertyKind::Final && !is_final_) continue;
    // A `sometimes` that has its witness is still evaluated, since it may yet end in a fault.
    const Step& value = engine.stepper.evaluate(state, property.function);
    const bool is_sometimes = property.kind == ir::PropertyKind::Sometimes;
    if ((value.flags & Path::fault) != 0 || (value.result == 0 && !is_sometimes)) {
      return Finding{.source = Finding::Source::Property, .property = index};
    }
    if (value.result != 0 && is_sometimes) sightings.witnessed[index] = true;
  }
  if (is_final_) {
    sightings.final_state = true;
    std::vector<std::int64_t> outcome;
    for (const Index variable : engine.system.setup.observers.outcomes) {
      for (Index i = 0; i < program.variables[variable].size; ++i) {
        outcome.push_back(engine.system.global_value(state, variable, i));
      }
    }
    sightings.outcomes.insert(std::move(outcome));
  }
  return std::nullopt;
}

std::optional<Finding> Expander::find_fault() const {
  for (const Move& move : moves_) {
    const auto faulty = std::ranges::find_if(
        move.step->paths, [](const Path& path) { return (path.flags & Path::fault) != 0; });
    if (faulty != move.step->paths.end()) {
      return Finding{Finding::Source::Fault,
                     {move.thread, static_cast<std::uint32_t>(faulty - move.step->paths.begin())}};
    }
  }
  return std::nullopt;
}

void Expander::choose_threads(const State& state) {
  if (moves_.size() > por::max_threads_to_choose_from) return;
  por::ThreadSet moving = 0;
  por::ThreadSet seeds = 0;
  por::ThreadSet barred = 0;
  for (std::size_t i = 0; i < moves_.size(); ++i) {
    const Step& step = *moves_[i].step;
    moving |= por::ThreadSet{!step.paths.empty()} << i;
    seeds |= por::ThreadSet{(step.flags & Path::real) != 0} << i;
    barred |= por::ThreadSet{(step.flags & (Path::visible | Path::sticky)) != 0} << i;
  }
  if ((seeds & ~barred) == 0 || (moving & (moving - 1)) == 0) return;
  contenders_.resize(moves_.size());
  for (std::size_t i = 0; i < moves_.size(); ++i) {
    const ThreadId id = state[moves_[i].thread];
    const por::Footprint& future = engine.facts[id].future;
    contenders_[i] = {&moves_[i].step->footprint,
                      guess_.empty() ? future : future & guess_[engine.system.chunk(id).role()]};
  }
  if (const std::optional chosen = por::choose_threads(contenders_, moving, seeds, barred)) {
    std::size_t kept = 0;
    for (por::ThreadSet rest = *chosen; rest != 0; rest &= rest - 1)
      moves_[kept++] = moves_[static_cast<std::size_t>(std::countr_zero(rest))];
    moves_.resize(kept);
  }
}

}  // namespace heddle
