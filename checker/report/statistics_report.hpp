#pragma once

#include <string>

#include "checker/report/report.hpp"
#include "checker/result/statistics.hpp"

namespace heddle {

[[nodiscard]] std::string statistics_text(const Statistics& statistics);
[[nodiscard]] Json json_of(const Statistics& statistics);

}  // namespace heddle
