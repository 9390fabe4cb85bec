#pragma once

#include "checker/report/result_report.hpp"

namespace heddle {

/// What `--keep-going` has found. There must be a violation.
struct Violations {
  std::vector<Violation> all;
  std::optional<Stopped> stopped;  ///< If so, there may be more.
  std::vector<std::string> notes;
  Effort effort;
};

[[nodiscard]] Report report_of(const Violations& found, const Circumstances& run);

}  // namespace heddle
