#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/machine/system.hpp"
#include "frontend/base/source.hpp"

namespace heddle {

/// A note on the lines of threads' code that no execution comes to, if there are any.
[[nodiscard]] std::optional<std::string> lines_never_run(const System& system, const Source& source,
                                                         const std::vector<std::uint8_t>& coverage);

}  // namespace heddle
