#pragma once

#include <functional>
#include <string_view>

#include "checker/report/report.hpp"

namespace heddle {

using Sink = std::function<void(std::string_view)>;

void print_text(const Report& report, const Sink& sink, std::size_t most_rows = SIZE_MAX);
/// On one line, in ASCII.
void print_json(const Report& report, const Sink& sink);

/// One row, as an object.
[[nodiscard]] Json json_of(const Outcomes& outcomes, std::size_t row);

}  // namespace heddle
