#pragma once

#include <optional>

#include "checker/analysis/traces/automaton.hpp"

namespace heddle::traces {

struct Witness {
  Trace trace;
  bool is_in_first = false;  ///< Or else in the second.
  bool is_prefix = false;    ///< Of an infinite trace.
};

struct Comparison {
  std::optional<Witness> witness;
  bool is_complete = true;  ///< If not, the lack of a witness holds only for the known states.
};

/// Finds a shortest finite trace that only one automaton has. If there is none, it finds a shortest prefix
/// that only one can continue for ever.
[[nodiscard]] Comparison compare(const Automaton& first, const Automaton& second, const Alphabet& alphabet,
                                 const Watch& watch);

}  // namespace heddle::traces
