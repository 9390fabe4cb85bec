#pragma once

#include "checker/machine/engine.hpp"

namespace heddle {

/// Whether no real steps from a state, which is neither final nor cut, lead to progress or to a violation.
/// It makes the engine forget its recent steps.
[[nodiscard]] bool is_deadlock(Engine& engine, State& state);

}  // namespace heddle
