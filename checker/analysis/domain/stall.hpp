#pragma once

#include <span>

#include "checker/analysis/domain/run.hpp"

namespace heddle::domain {

/// False only if, for all values of the symbols, one of the threads can make progress on its own.
[[nodiscard]] bool may_stall(AbstractStepper& stepper, const Scene& scene, std::span<const Address> threads);

}  // namespace heddle::domain
