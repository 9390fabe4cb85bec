#pragma once

#include <cstddef>

#include "checker/analysis/traces/automaton.hpp"
#include "checker/result/trace_result.hpp"

namespace heddle::traces {

/// Counts the traces of up to `max_length` actions, and lists the first `limit` of them.
[[nodiscard]] TraceList list_of(const Automaton& automaton, const Alphabet& alphabet, std::size_t limit,
                                std::size_t max_length, const Watch& watch);

}  // namespace heddle::traces
