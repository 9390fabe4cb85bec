#pragma once

#include "checker/machine/system.hpp"
#include "checker/result/scene.hpp"

namespace heddle {

/// All states and transitions of a system. Throws `Stopped` past `max_states`.
[[nodiscard]] Drawing drawing_of(System& system, std::size_t max_states);

}  // namespace heddle
