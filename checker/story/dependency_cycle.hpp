#pragma once

#include "checker/result/result.hpp"
#include "checker/story/narrator.hpp"

namespace heddle {

/// Finds a shortest cycle through the transaction that has just committed, and tells it edge by edge. It
/// works from the definition, not from the machine's monitor, and throws `std::logic_error` if there is none.
void explain_cycle(const Narrator& narrator, Violation& violation);

}  // namespace heddle
