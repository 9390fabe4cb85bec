#pragma once

#include <optional>

#include "checker/domain/run.hpp"
#include "checker/result/repair.hpp"
#include "checker/safety/check.hpp"

namespace heddle::domain {

/// With neither `alarm` nor `stopped`, no execution has a violation of safety, overflow aside.
struct Survey {
  std::optional<Run> alarm;  ///< It may or may not stand for a real execution.
  std::optional<Stopped> stopped;
  Effort effort;
  Sightings sightings;  ///< Of abstract states: they show only what cannot happen.
};

/// Explores a model breadth first in the parity or the interval domain, on one worker.
[[nodiscard]] Survey survey(const Inquiry& inquiry, Domain domain);

}  // namespace heddle::domain
