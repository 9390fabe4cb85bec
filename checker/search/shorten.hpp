#pragma once

#include <functional>

#include "checker/search/replay.hpp"

namespace heddle {

/// A schedule that fails in the same way with fewer actions and fewer switches, as far as a bounded effort
/// can find one.
[[nodiscard]] Schedule shorten(Simulator& simulator, Failure failure);

/// Runs a schedule, and gives its failure if that counts as the same.
using Rerun = std::function<std::optional<Failure>(const Schedule&)>;
[[nodiscard]] Schedule shorten(Simulator& simulator, Failure failure, const Rerun& rerun);

}  // namespace heddle
