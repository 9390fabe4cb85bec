#include "checker/search/guess.hpp"

#include <algorithm>
#include <random>

namespace heddle {
namespace {

constexpr std::size_t longest_run = 512;
constexpr std::size_t steps_between_samples = 16;
constexpr int most_restarts = 12;

/// Whether another thread shares an object depends on the schedule, so only globals are guessed.
por::Footprint all_but_globals(const System& system) {
  const por::Locations& locations = system.tables.locations();
  por::Footprint footprint;
  for (Index location = system.program.global_cells; location < locations.count(); ++location)
    footprint.add(locations.mask(location), true);
  return footprint;
}

}  // namespace

// A thread's future covers the threads that it may spawn or abort, and its own steps tell nothing of those.
Guess::Guess(System& system, const Thresholds& thresholds)
    : system_(system),
      thresholds_(thresholds),
      may_begin_(system.setup.reductions.por && !system.tables.roles().has_spawns() &&
                 !system.tables.has_transactions()) {}

bool Guess::begins(std::size_t states) {
  if (states < thresholds_.states_before_guessing || !std::exchange(may_begin_, false)) return false;
  try {
    take_samples();
  } catch (const Stopped& stopped) {
    if (stopped.reason != Stop::Size) throw;
    return false;
  }
  reconsider();
  return !footprints_.empty();
}

void Guess::take_samples() {
  Expander expander(system_);
  std::mt19937_64 random;
  std::vector<const Move*> enabled;
  State state = expander.engine.initial_state();
  for (std::size_t work = 0, length = 0; work < thresholds_.steps_of_guess; work += 1 + state.size() / 256) {
    enabled.clear();
    if (++length < longest_run && !expander.inspect(state) && !expander.find_fault()) {
      for (const Move& move : expander.moves()) {
        if (!move.step->paths.empty()) enabled.push_back(&move);
      }
    }
    if (enabled.empty()) {
      state = expander.engine.initial_state();
      length = 0;
      continue;
    }
    if (samples_.empty() || random() % steps_between_samples == 0) samples_.push_back(state);
    const std::span<const Path> paths = enabled[random() % enabled.size()]->step->paths;
    state = expander.engine.successor(state, paths[random() % paths.size()]);
  }
  footprints_.assign(system_.tables.roles().all().size(), all_but_globals(system_));
  widen(expander.engine.stepper.machine().footprints());
}

bool Guess::widen(std::span<const por::Footprint> seen) {
  bool is_new = false;
  for (std::size_t role = 0; role < footprints_.size(); ++role) {
    const por::Footprint before = footprints_[role];
    is_new |= (footprints_[role] |= seen[role]) != before;
  }
  return is_new;
}

void Guess::reconsider() {
  if (++restarts_ > most_restarts || 4 * count_moves(footprints_) >= 3 * count_moves({})) footprints_.clear();
}

std::size_t Guess::count_moves(std::span<const por::Footprint> guess) {
  Expander expander(system_, guess);
  std::size_t count = 0;
  for (State& state : samples_) {
    if (expander.inspect(state)) continue;
    expander.choose_ample_set();
    for (std::size_t index = 0; index < expander.moves().size(); ++index)
      count += expander.is_chosen(index) && !expander.moves()[index].step->paths.empty() ? 1 : 0;
  }
  return count;
}

}  // namespace heddle
