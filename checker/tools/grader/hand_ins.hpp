#pragma once

#include <string>
#include <vector>

namespace heddle::grader {

/// What `heddle grade` finds in the files and folders that it is given.
struct HandIns {
  std::vector<std::string> files;       ///< To grade, each once.
  std::vector<std::string> not_graded;  ///< Other files, and folders with no submission, which end in `/`.
};

/// Leaves out the lab, which a pattern such as `*.hed` takes in, old feedback, and what macOS adds to an
/// archive.
[[nodiscard]] HandIns hand_ins_in(const std::vector<std::string>& paths, const std::string& lab);

/// A file for each submission: `in/ada/lock.hed` and `in/bob/lock.hed` get `ada-lock.txt` and `bob-lock.txt`.
[[nodiscard]] std::vector<std::string> feedback_files(const std::string& folder,
                                                      const std::vector<std::string>& submissions);

/// Whether it is a plain file, and no link, that starts as feedback does.
[[nodiscard]] bool holds_feedback(const std::string& path);

}  // namespace heddle::grader
