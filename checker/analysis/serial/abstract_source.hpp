#pragma once

#include <string>

#include "frontend/base/source.hpp"
#include "frontend/ir/frontend.hpp"

namespace heddle {

/// The abstract program, for people to read: the model's own text with its transactions made atomic, and a
/// call for each relaxed read and for each write of what such a read sees, followed by those functions.
[[nodiscard]] std::string abstract_source(const Source& source, const CompileOptions& options);

}  // namespace heddle
