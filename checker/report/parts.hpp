#pragma once

#include <string>

#include "checker/report/reports.hpp"

namespace heddle {

/// The summary, the JSON and the page of a result, without any text.
[[nodiscard]] Report report_without_text(const Result& result, const Circumstances& run);
[[nodiscard]] Json json_of(const Result& result, const Circumstances& run);
[[nodiscard]] Json json_of(const Story& story);
/// The `schedule` field of a saved result.
[[nodiscard]] Json json_of(const Execution& execution, const std::string& form);
/// With no more than `most_rows_on_page` rows.
[[nodiscard]] Panel panel_of(const std::string& title, const Outcomes& outcomes);

/// "model.hed, N = 5"
[[nodiscard]] std::string title_text(const Circumstances& run);
/// "; not checked: races and overflow", or nothing.
[[nodiscard]] std::string unchecked_text(const Result& result, const Circumstances& run);
/// What follows the banner on the first line.
[[nodiscard]] std::string headline_text(const Result& result, const Circumstances& run);
/// What follows that line: the story, what holds, and the notes.
[[nodiscard]] std::string details_text(const Result& result, const Circumstances& run);
/// The last line. `counts` stand before the time and the memory.
[[nodiscard]] std::string figures_text(const std::string& counts, const Circumstances& run);
[[nodiscard]] std::string effort_text(const Result& result, const Circumstances& run);

void add_statistics(const Statistics& statistics, Report& report);

}  // namespace heddle
