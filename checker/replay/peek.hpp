#pragma once

#include <optional>
#include <string>

#include "checker/story/narrator.hpp"
#include "frontend/ir/frontend.hpp"

namespace heddle {

/// The value of a pure expression in the state that a narrator has come to. It may name the locals of the
/// innermost call of `thread`. Throws `InputError` if it is no such expression, or ends in a fault.
[[nodiscard]] std::string peek(const Narrator& narrator, const CompileOptions& options,
                               const std::string& expression, std::optional<std::uint32_t> thread);

}  // namespace heddle
