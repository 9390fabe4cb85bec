#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "checker/search/stuck_walk.hpp"
#include "checker/search/violation_cause.hpp"

namespace heddle {

struct Deadlock {
  ViolationCause::Source source = ViolationCause::Source::Deadlock;
  std::vector<Address> stuck;  ///< In the order of `System::for_each_thread`.
};

/// Work that may go into showing that a thread is stuck beside others that run, in steps.
struct StuckBudget {
  /// Enough for a quarter of a million states.
  static constexpr std::size_t usual = std::size_t{4} << 20U;
  static constexpr std::size_t unlimited = SIZE_MAX;

  std::size_t left = usual;
  ClearedThreads* cleared = nullptr;  ///< With them it pays to walk further.
};

/// Whether one state is a deadlock, by the whole definition in docs/language/deadlock.md. A thread that
/// cannot be shown to be stuck within the budget counts as not stuck. It makes the engine forget its recent
/// steps.
[[nodiscard]] std::optional<Deadlock> deadlock_of(Engine& engine, State state, StuckBudget& budget);

}  // namespace heddle
