#pragma once

#include <optional>
#include <string>

namespace heddle::debugger {

/// Shows a prompt, and gives the line that is typed, or nothing at the end of the input. The line can be
/// edited and recalled.
[[nodiscard]] std::optional<std::string> read_typed_line();

}  // namespace heddle::debugger
