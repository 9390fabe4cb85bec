#pragma once

#include "checker/report/result_report.hpp"
#include "checker/result/repair.hpp"

namespace heddle {

/// With `explains`, it shows each round first.
[[nodiscard]] Report report_of(const Synthesis& synthesis, const Circumstances& run, bool explains);

}  // namespace heddle
