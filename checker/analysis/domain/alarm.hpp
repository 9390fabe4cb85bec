#pragma once

#include "checker/analysis/domain/run.hpp"
#include "frontend/base/source.hpp"

namespace heddle::domain {

/// Tells an abstract run, with what the domain knows of each integer. It is no proof of a violation.
[[nodiscard]] Violation tell_alarm(const Run& run, const Source& source);

}  // namespace heddle::domain
