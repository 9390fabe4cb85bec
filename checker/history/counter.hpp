#pragma once

#include "checker/history/specification.hpp"

namespace heddle::history {

[[nodiscard]] std::unique_ptr<Specification> specify_counter(Value initial, Operations operations);

/// The first read of a counter to return that lies outside the sums of the additions that must and that may
/// come before it; or `none`. A history with such a read is not linearizable. O(n log n).
[[nodiscard]] Index read_out_of_bounds(Value initial, Operations operations);

}  // namespace heddle::history
