#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "checker/machine/system.hpp"

namespace heddle {

/// What some random runs from the initial state have seen. They reach deeper than a breadth-first search of
/// the same cost, and so tell more of what is to come.
struct Samples {
  std::vector<State> states;
  std::vector<por::Footprint> footprints;  ///< By role.
  /// By the address of a global: the cell of the only thread that has changed it, or 0.
  std::vector<Address> sole_writers;
};

/// It has a fixed seed, and gives nothing if a run passes one of heddle's own limits.
[[nodiscard]] std::optional<Samples> sample_runs(System& system, std::size_t steps);

/// The system's hints, but with each global beside the thread that was seen to be its only writer.
[[nodiscard]] LayoutHints layout_hints_from(const System& system, const Samples& samples);

/// Sets `System::lays_out_in_reverse` if two states then differ in far fewer cells, and says whether it has.
[[nodiscard]] bool choose_heap_order(System& system, const State& older, const State& newer);

}  // namespace heddle
