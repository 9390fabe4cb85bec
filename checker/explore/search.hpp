#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "checker/explore/expander.hpp"
#include "checker/explore/finding.hpp"
#include "checker/explore/guess.hpp"
#include "checker/result/result.hpp"

namespace heddle {

struct Mark;

struct SearchOptions {
  std::size_t jobs = 1;
  bool scouts = true;
  GuessOptions guess;
  std::uint64_t max_states = UINT64_MAX;  ///< Beside the limit of the watch.
  /// If set, no violation ends the search. It is called once for each distinct one, with the way to a
  /// nearest state that shows it. The system may have no reduction but `symmetry`.
  std::function<void(const Mark&, const std::vector<Hop>&)> on_offence;
};

/// With neither `route` nor `stopped`, every state has been expanded and none has a violation.
struct Exploration {
  std::optional<Route> route;
  std::optional<Stopped> stopped;
  Effort effort;
  Sightings sightings;
  std::vector<std::uint8_t> coverage;       ///< By site.
  std::vector<std::uint8_t> shared_shapes;  ///< By shape: whether one of its objects was marked as shared.
  /// If it was stopped: some states from halfway through the search, and some of the newest.
  std::vector<State> earlier_states;
  std::vector<State> latest_states;
};

/// Explores a system breadth first. A level with a violation is finished, and the least by content wins,
/// so the result does not depend on the number of jobs.
[[nodiscard]] Exploration search(System& system, const SearchOptions& options);

}  // namespace heddle
