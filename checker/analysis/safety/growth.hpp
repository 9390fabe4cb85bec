#pragma once

#include <span>
#include <string>
#include <vector>

#include "checker/machine/system.hpp"

namespace heddle {

/// Hints at why a search did not end, from states that it met halfway and at the last.
[[nodiscard]] std::vector<std::string> what_grows(const System& system, std::span<const State> earlier,
                                                  std::span<const State> latest);

}  // namespace heddle
