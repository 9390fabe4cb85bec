#pragma once

#include <string>

#include "frontend/ir/program.hpp"

namespace heddle::ir {

/// The program as text for people to read: its tables, then the code of each function.
[[nodiscard]] std::string to_text(const Program& program);

}  // namespace heddle::ir
