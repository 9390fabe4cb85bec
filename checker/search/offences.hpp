#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "checker/search/replay.hpp"
#include "checker/search/stuck.hpp"

namespace heddle {

/// What tells one violation from another.
struct Mark {
  Kind kind = Kind::Assertion;
  /// Sorted. The offset in the text of what fails; for a race, the lines of its two accesses; for a
  /// deadlock, the lines at which threads are stuck.
  std::vector<std::uint32_t> places;

  friend auto operator<=>(const Mark&, const Mark&) = default;
};

/// One of the violations that a state shows.
struct Offence {
  Mark mark;
  Place place;  ///< Of what fails, or of one of the threads.
  Finding finding;
  std::optional<std::pair<Access, Access>> race;

  [[nodiscard]] bool is_action() const { return finding.is_action(); }
};

/// Every violation of a state, where `Expander` stops at the first. It makes the engine forget its recent
/// steps.
[[nodiscard]] std::vector<Offence> offences_of(Engine& engine, State state, StuckBudget budget = {});

/// An offence of the simulator's state, which `schedule` has led to.
[[nodiscard]] Failure failure_of(const Simulator& simulator, Schedule schedule, const Offence& offence);

/// Whether no execution goes on after this path from the simulator's state: it ends in a fault or a leak.
[[nodiscard]] bool is_fatal(Simulator& simulator, const Path& path);

/// The failure of an action from the simulator's state, which `schedule` has led to, if it is fatal.
[[nodiscard]] std::optional<Failure> fatal_failure(Simulator& simulator, const Schedule& schedule,
                                                   Action action);

/// As `replay`, but it runs past races and false properties, and only this violation counts.
[[nodiscard]] std::optional<Failure> replay_to(Simulator& simulator, const Schedule& schedule,
                                               const Mark& mark, StuckBudget& budget);

}  // namespace heddle
