#pragma once

#include <memory>

#include "checker/analysis/safety/check.hpp"
#include "frontend/base/interface.hpp"

namespace heddle::liveness {

/// Answers the questions that need the graph of a search: the `ltl` properties, and fair vacuity.
class TemporalChecker : public Interface {
 public:
  [[nodiscard]] virtual GraphQuestion question() = 0;
  /// Completes a result in which no violation of safety was found.
  virtual void conclude(System& system, const Exploration& found, bool may_be_vacuous, Result& result) = 0;
};

[[nodiscard]] std::unique_ptr<TemporalChecker> temporal_checker_of(const Inquiry& inquiry);

}  // namespace heddle::liveness
