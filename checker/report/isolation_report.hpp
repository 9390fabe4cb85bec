#pragma once

#include <span>

#include "checker/report/result_report.hpp"
#include "checker/result/isolation_level.hpp"

namespace heddle {

/// The first violation and the first stop, with the effort of all.
[[nodiscard]] Result overall_result(std::span<const IsolationLevel> levels);

/// The verdict is the first violation in the table, if there is one; else any search that was cut short.
[[nodiscard]] Report report_of(std::span<const IsolationLevel> levels, const Circumstances& run);

}  // namespace heddle
