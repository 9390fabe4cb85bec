#pragma once

#include <optional>

#include "checker/history/rules.hpp"

namespace heddle::history {

/// An item of a stack, with moments for its push and its pop that lie under no span of a later layer.
struct Layer {
  Index item = none;
  Moment push = 0;
  Moment pop = 0;
};

/// Peels a stack from the bottom. A value can lie at the bottom if its push and its pop each have a moment
/// under no span; it is then deleted with its span, which may free others. The history is linearizable if
/// and only if that deletes every value, in whatever order (Lee and Mathur, arXiv 2410.04581). A value whose
/// push and pop overlap fits anywhere, and gets no layer.
[[nodiscard]] Big<Layer> peel(const Timetable& table);

/// A few values of which none can lie at the bottom, if there are such.
[[nodiscard]] std::optional<Conflict> buried(const Timetable& table, const Watch& watch);

}  // namespace heddle::history
