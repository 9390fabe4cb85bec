#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// Decides the operations of a set on one value, exactly and in O(n log n), pending ones and repeated
/// additions included. Gives a witness or the stuck operation.
[[nodiscard]] Decision decide_member(Operations operations);

}  // namespace heddle::history
