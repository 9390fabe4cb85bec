#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/tools/grader/marking.hpp"

namespace heddle::grader {

struct GradeOptions {
  std::optional<std::string> csv;
  std::optional<std::string> junit;
  std::optional<std::string> feedback;  ///< A folder.
};

/// Grades the submissions in `paths`, each in a process of its own, and writes the files that `options` name.
/// The job's options hold for each submission, but `jobs` says how many run at once.
[[nodiscard]] Report grade(Job& job, std::shared_ptr<const Source> lab_source,
                           const std::vector<std::string>& paths, const GradeOptions& options,
                           const TaskReader& read_task, Style style);

}  // namespace heddle::grader
