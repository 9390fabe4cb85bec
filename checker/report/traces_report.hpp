#pragma once

#include "checker/report/result_report.hpp"
#include "checker/result/trace_result.hpp"

namespace heddle {

[[nodiscard]] Report traces_report(const TracesResult& result, const Circumstances& run);
[[nodiscard]] Report equality_report(const EqualityResult& result, const Circumstances& run);

}  // namespace heddle
