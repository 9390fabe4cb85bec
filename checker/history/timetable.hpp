#pragma once

#include <cstdint>
#include <optional>

#include "checker/history/decision.hpp"

namespace heddle::history {

/// A time between a run of calls and the next run of returns. Every operation can be taken to happen at one
/// of these, and those of one moment in any order.
using Moment = std::uint32_t;

/// The moments of an operation, both ends included.
struct Interval {
  Moment first = 0;
  Moment last = 0;
};

/// A value that is inserted once. Its *span* is the moments after `in` and before `out`: it is surely
/// present there.
struct Item {
  Interval in;
  Interval out;
  Index insertion = none;
  Index removal = none;  ///< If there is none, `out` is the last moment alone.

  [[nodiscard]] bool overlaps() const { return out.first <= in.last; }
};

struct Removal {
  Interval when;
  Index operation = none;
};

/// A history of a container, value by value.
struct Timetable {
  Big<Item> items;  ///< From the smallest value up.
  Big<Removal> empties;
  Moment end = 0;  ///< The last moment. Only what is pending reaches it.
};

struct Pairing {
  Timetable table;                    ///< Without the values that are inserted more than once.
  Big<Removal> pending;               ///< The pending removals, in the order of their calls.
  bool repeats = false;               ///< Some value was left out of the table.
  bool drains = false;                ///< Some removals have an order that the table does not show.
  std::optional<Decision> violation;  ///< A removal that no insertion accounts for.
};

/// Pairs each removal with its insertion. A pending insertion counts only if a removal returns its value:
/// a legal order stays legal when a value is deleted from it.
[[nodiscard]] Pairing pair_up(Operations operations);

}  // namespace heddle::history
