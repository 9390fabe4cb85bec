#pragma once

#include <optional>

#include "checker/analysis/domain/run.hpp"
#include "checker/analysis/safety/check.hpp"
#include "checker/result/repair.hpp"

namespace heddle::domain {

/// With neither `alarm` nor `stopped`, no execution has a violation of safety, but for what the flags say.
struct AbstractSearchResult {
  std::optional<Run> alarm;  ///< It may or may not stand for a real execution.
  std::optional<Stopped> stopped;
  Effort effort;
  Observations observations;  ///< Of abstract states: they show only what cannot happen.
  bool may_overflow = false;
  bool may_be_stuck = false;  ///< Some thread might get no further while others keep running.
};

/// Explores a model breadth first in an abstract domain, on one worker.
[[nodiscard]] AbstractSearchResult search_abstractly(const Inquiry& inquiry, Domain domain);

}  // namespace heddle::domain
