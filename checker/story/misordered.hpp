#pragma once

#include "checker/result/result.hpp"
#include "checker/story/narrator.hpp"

namespace heddle {

/// The operation that has just returned fits into no order. Picks the few operations that show it.
void explain_misordered(const Narrator& narrator, const Fault& fault, Violation& violation);

}  // namespace heddle
