#pragma once

#include <string>

#include "checker/report/report.hpp"
#include "frontend/base/source.hpp"

namespace heddle {

/// One file that needs no other. The report's exhibits must have their films. `source` may be null.
[[nodiscard]] std::string html_of(const Report& report, const Source* source);

}  // namespace heddle
