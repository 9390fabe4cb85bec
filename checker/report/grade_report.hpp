#pragma once

#include <string>
#include <vector>

#include "checker/report/report.hpp"
#include "checker/result/grade.hpp"

namespace heddle {

/// A table or, for a single submission, its feedback.
[[nodiscard]] Report report_of(const std::string& lab, const std::vector<Grade>& grades);
/// What a student gets back.
[[nodiscard]] std::string feedback_text(const Grade& grade);
[[nodiscard]] std::string csv_of(const std::vector<Grade>& grades);
[[nodiscard]] std::string junit_of(const std::string& lab, const std::vector<Grade>& grades);

}  // namespace heddle
