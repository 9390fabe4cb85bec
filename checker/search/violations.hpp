#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "checker/search/replay.hpp"
#include "checker/search/stuck.hpp"

namespace heddle {

/// What tells one violation from another.
struct ViolationKey {
  Kind kind = Kind::Assertion;
  /// Sorted. The offset in the text of what fails; for a race, the lines of its two accesses; for a
  /// deadlock, the lines at which threads are stuck.
  std::vector<std::uint32_t> places;

  friend auto operator<=>(const ViolationKey&, const ViolationKey&) = default;
};

/// One of the violations that a state shows.
struct StateViolation {
  ViolationKey key;
  Place place;  ///< Of what fails, or of one of the threads.
  ViolationCause cause;
  std::optional<std::pair<Access, Access>> race;

  [[nodiscard]] bool is_action() const { return cause.is_action(); }
};

/// Every violation of a state, where `Expander` stops at the first. It makes the engine forget its recent
/// steps.
[[nodiscard]] std::vector<StateViolation> violations_of(Engine& engine, State state, StuckBudget budget = {});

/// A violation of the simulator's state, which `schedule` has led to.
[[nodiscard]] Counterexample counterexample_of(const Simulator& simulator, Schedule schedule,
                                               const StateViolation& shown);

/// Whether no execution goes on after this path from the simulator's state: it ends in a fault or a leak.
[[nodiscard]] bool is_fatal(Simulator& simulator, const Path& path);

/// The counterexample that ends in an action from the simulator's state, which `schedule` has led to, if it
/// is fatal.
[[nodiscard]] std::optional<Counterexample> fatal_counterexample(Simulator& simulator,
                                                                 const Schedule& schedule, Action action);

/// As `replay`, but it runs past races and false properties, and only this violation counts.
[[nodiscard]] std::optional<Counterexample> replay_to(Simulator& simulator, const Schedule& schedule,
                                                      const ViolationKey& key, StuckBudget& budget);

}  // namespace heddle
