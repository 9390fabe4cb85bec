#pragma once

#include <optional>

#include "checker/history/timetable.hpp"

namespace heddle::history {

struct Conflict {
  Pattern pattern;
  Indices items;       ///< Positions in `Timetable::items`, in ascending order.
  Index empty = none;  ///< A position in `Timetable::empties`.
};

/// Decides a timetable exactly, in O(n log n). No item may be removed before it is inserted.
[[nodiscard]] std::optional<Conflict> find_conflict(Type type, const Timetable& table, const Watch& watch);

/// For each moment, the number of spans over it.
[[nodiscard]] Big<std::int32_t> count_spans(const Timetable& table);

/// For each empty removal, its first moment under no span; or a moment past its end, if it has none.
[[nodiscard]] Big<Moment> place_empties(const Timetable& table);

/// For each item of a priority queue, the first moment at which it can be the smallest and be removed.
/// The list ends before the first item that has none.
[[nodiscard]] Big<Moment> place_smallest(const Timetable& table);

/// Some of the items and at most one empty removal, on as few moments as keep them apart.
[[nodiscard]] Timetable excerpt(const Timetable& table, std::span<const Index> items, Index empty = none);

}  // namespace heddle::history
