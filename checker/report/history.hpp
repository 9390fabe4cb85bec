#pragma once

#include <span>

#include "checker/report/result_report.hpp"
#include "checker/result/history_result.hpp"

namespace heddle {

/// The report on one file or several. A witness may be long, so it has only the text or only the JSON.
[[nodiscard]] Report report_of(std::span<const HistoryResult> results, const Circumstances& run,
                               bool wants_json);

[[nodiscard]] Page page_of(std::span<const HistoryResult> results, const Circumstances& run);

}  // namespace heddle
