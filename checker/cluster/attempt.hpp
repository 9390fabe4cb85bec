#pragma once

#include <optional>

#include "checker/platform/network.hpp"
#include "checker/search/search.hpp"

namespace heddle::cluster {

/// How a search by all the processes has ended. It has a meaning only in process 0.
struct Ending {
  struct Trace {
    State state;
    std::optional<std::vector<Transition>> way;  ///< Unless a limit came first.
  };

  Exploration exploration;
  /// A state in which a thread may be stuck, which only a graph can tell. The search has gone no further.
  std::optional<Trace> doubt;
};

/// All processes call it together, each with its own system of one program and setup.
[[nodiscard]] Ending search_together(System& system, const SearchOptions& options, Network& network);

}  // namespace heddle::cluster
