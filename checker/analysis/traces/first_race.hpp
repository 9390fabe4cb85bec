#pragma once

#include <optional>

#include "checker/analysis/safety/check.hpp"

namespace heddle::traces {

/// A nearest race of a program that has no properties, even if a fault or a deadlock lies nearer. It searches
/// breadth first, on one worker and with no reduction.
[[nodiscard]] std::optional<Violation> first_race(const Inquiry& inquiry);

}  // namespace heddle::traces
