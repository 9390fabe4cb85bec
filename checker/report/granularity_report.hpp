#pragma once

#include "checker/report/result_report.hpp"
#include "checker/result/trace_result.hpp"

namespace heddle {

/// Its verdict is the first of the two that is not `verified`.
/// The result that decides, with the effort of all.
[[nodiscard]] Result overall_result(const GranularityResult& result);

[[nodiscard]] Report granularity_report(const GranularityResult& result, const Circumstances& run);

}  // namespace heddle
