#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "checker/explore/replay.hpp"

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
  Finding finding;
  std::optional<std::pair<Access, Access>> race;

  /// Whether it takes one more action, `finding.hop`, past which no execution goes.
  [[nodiscard]] bool is_action() const {
    return finding.source == Finding::Source::Fault || finding.source == Finding::Source::Leak;
  }
};

/// The threads that may be asked for a step. There are none in a final state.
[[nodiscard]] std::vector<Address> running_threads(Engine& engine, const State& state);

/// Every violation of a state, where `Expander` stops at the first. It makes the engine forget its recent
/// steps.
[[nodiscard]] std::vector<Offence> offences_of(Engine& engine, State state);

/// Gives the successors of a state in spite of its violations, but for those of a fault or a leak.
void expand_past_offences(Engine& engine, State& state, const std::function<void(Hop, Words)>& emit);

/// An offence of the simulator's state, which `schedule` has led to.
[[nodiscard]] Failure failure_of(const Simulator& simulator, Schedule schedule, const Offence& offence);

/// Whether no execution goes on after this path from the simulator's state: it ends in a fault or a leak.
[[nodiscard]] bool is_fatal(Simulator& simulator, const Path& path);

/// The failure of an action from the simulator's state, which `schedule` has led to, if it is fatal.
[[nodiscard]] std::optional<Failure> fatal_failure(Simulator& simulator, const Schedule& schedule,
                                                   Action action);

/// As `replay`, but it runs past races and false properties, and only this violation counts.
[[nodiscard]] std::optional<Failure> replay_to(Simulator& simulator, const Schedule& schedule,
                                               const Mark& mark);

}  // namespace heddle
