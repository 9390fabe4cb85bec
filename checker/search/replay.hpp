#pragma once

#include <optional>

#include "checker/result/verdict.hpp"
#include "checker/search/simulator.hpp"

namespace heddle {

/// An execution that ends in a violation.
struct Counterexample {
  Schedule schedule;  ///< With a fault, its last action is the one that fails.
  ViolationCause cause;
  Kind kind = Kind::Assertion;
  /// Which accesses of a race are meant. By default, those to the lowest address.
  std::optional<std::pair<Access, Access>> race;
};

enum class Scrutiny : std::uint8_t {
  EveryState,
  LastState,  ///< Quicker, but it may run past an earlier violation.
};

/// The kind of a violation that the simulator's state shows.
[[nodiscard]] Kind kind_of(Simulator& simulator, const ViolationCause& cause);

/// Runs a schedule from the initial state up to its first violation, if it has one, and leaves the
/// simulator there. Actions that cannot be taken are left out.
[[nodiscard]] std::optional<Counterexample> replay(Simulator& simulator, const Schedule& schedule,
                                                   Scrutiny scrutiny, StuckBudget& budget);

}  // namespace heddle
