#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "checker/report/report.hpp"

// A table of outcomes may have millions of rows. So a report holds only a mark where one belongs, and the
// rows are formatted one at a time as the report is printed.

namespace heddle {

/// These add a table to a report, and give the mark to put in its text or in its JSON.
[[nodiscard]] std::string text_mark(Report& report, const Outcomes& outcomes);
[[nodiscard]] Json json_mark(Report& report, const Outcomes& outcomes);

/// One row, as an object.
[[nodiscard]] Json json_of(const Outcomes& outcomes, std::size_t row);

using Sink = std::function<void(std::string_view)>;

void print_text(const Report& report, const Sink& sink, std::size_t most_rows = SIZE_MAX);
/// On one line, in ASCII.
void print_json(const Report& report, const Sink& sink);

/// The same report with its tables in place of their marks.
[[nodiscard]] Report spelt_out(Report report);

}  // namespace heddle
