#pragma once

#include <string>
#include <vector>

#include "checker/lab/lab.hpp"
#include "checker/result/grade.hpp"
#include "checker/tools/cli/expectation.hpp"

namespace heddle::cli {

/// Runs the `expect` lines of a lab on submissions.
class Marker {
 public:
  /// `flags` are added to each line. Throws `InputError` if the lab is not fit to grade by.
  Marker(const lab::Lab& lab, std::vector<std::string> flags, double seconds);

  /// One for each line. Whatever is wrong with the file is told in them.
  [[nodiscard]] std::vector<Trial> mark(const std::string& path) const;
  /// The same outcome for each line.
  [[nodiscard]] std::vector<Trial> all(Trial trial) const;
  [[nodiscard]] Trial out_of_time() const;

 private:
  [[nodiscard]] std::vector<Trial> mark(const Source& submission) const;

  const lab::Lab* lab_;
  std::vector<Expectation> expectations_;
  std::vector<std::string> flags_;
  double seconds_;
};

}  // namespace heddle::cli
