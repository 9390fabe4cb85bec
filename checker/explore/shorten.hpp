#pragma once

#include "checker/explore/replay.hpp"

namespace heddle {

/// A schedule that fails in the same way with fewer actions and fewer switches, as far as a bounded effort
/// can find one.
[[nodiscard]] Schedule shorten(Simulator& simulator, Failure failure);

}  // namespace heddle
