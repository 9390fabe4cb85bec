#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checker/api/heddle.hpp"
#include "checker/lab/lab.hpp"
#include "checker/result/grade.hpp"
#include "checker/tools/grader/expectation.hpp"

namespace heddle::grader {

/// What the command of an `expect` line asks for.
struct Task {
  ModelOptions model;
  RunOptions run;
  VerifyOptions verify;
  std::vector<std::string> globals;  ///< Whose outcomes are listed.
};

/// Reads the flags of a line. Throws `InputError` for a bad one.
using TaskReader = std::function<Task(const Expectation&)>;

/// Runs the `expect` lines of a lab on submissions.
class Marker {
 public:
  /// `limits` must have a time and a memory, and beat the flags of each line. The time is for all lines
  /// together. Throws `InputError` if the lab is not fit to grade by.
  Marker(const lab::Lab& lab, const TaskReader& read_task, const RunOptions& limits);

  /// One for each line. Whatever is wrong with the file is told in them.
  [[nodiscard]] std::vector<Trial> mark(const std::string& path) const;
  /// The same outcome for each line.
  [[nodiscard]] std::vector<Trial> all(Trial trial) const;
  [[nodiscard]] Trial out_of_time() const;

 private:
  [[nodiscard]] std::vector<Trial> mark(const Source& submission) const;

  const lab::Lab* lab_;
  std::vector<std::pair<Expectation, Task>> lines_;
  double seconds_;
};

}  // namespace heddle::grader
