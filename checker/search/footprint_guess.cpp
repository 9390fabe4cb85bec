#include "checker/search/footprint_guess.hpp"

#include <algorithm>

#include "checker/search/sampling.hpp"

namespace heddle {
namespace {

constexpr int most_restarts = 12;

/// Whether another thread shares an object depends on the schedule, so only globals are guessed.
por::Footprint all_but_globals(const System& system) {
  const por::Locations& locations = system.tables.locations();
  por::Footprint footprint;
  for (por::Location location(system.program.global_cells); location < locations.count(); ++location)
    footprint.add(locations.mask(location), true);
  return footprint;
}

}  // namespace

// A thread's future covers the threads that it may spawn or abort, and its own steps tell nothing of those.
// Where ids are renamed, the search sees what a role does under some of its names only. A meeting that
// the guess has missed may never come about, since no footprint holds where a thread stands.
FootprintGuess::FootprintGuess(System& system, const Thresholds& thresholds)
    : system_(system),
      thresholds_(thresholds),
      may_begin_(system.setup.reductions.por && !system.renames_ids && !system.tables.roles().has_spawns() &&
                 !system.features->interrupt_threads && !system.features->meet_threads) {}

bool FootprintGuess::review(std::span<const por::Footprint> seen) {
  if (!widen(seen)) return false;
  reconsider();
  return true;
}

bool FootprintGuess::begins() {
  may_begin_ = false;
  std::optional samples = sample_runs(system_, thresholds_.steps_of_guess);
  if (!samples) return false;
  samples_ = std::move(samples->states);
  footprints_.assign(system_.tables.roles().all().size(), all_but_globals(system_));
  widen(samples->footprints);
  reconsider();
  return !footprints_.empty();
}

bool FootprintGuess::widen(std::span<const por::Footprint> seen) {
  bool is_new = false;
  for (std::size_t role = 0; role < footprints_.size(); ++role) {
    const por::Footprint before = footprints_[role];
    is_new |= (footprints_[role] |= seen[role]) != before;
  }
  return is_new;
}

void FootprintGuess::reconsider() {
  if (++restarts_ > most_restarts || 4 * count_steps(footprints_) >= 3 * count_steps({})) footprints_.clear();
}

std::size_t FootprintGuess::count_steps(std::span<const por::Footprint> guess) {
  Expander expander(system_, guess);
  std::size_t count = 0;
  for (State& state : samples_) {
    if (expander.inspect(state)) continue;
    expander.choose_ample_set();
    for (std::size_t index = 0; index < expander.live_threads().size(); ++index)
      count += expander.is_in_ample_set(index) && !expander.live_threads()[index].step->paths.empty() ? 1 : 0;
  }
  return count;
}

}  // namespace heddle
