#pragma once

#include <memory>
#include <string>
#include <vector>

#include "checker/api/job.hpp"
#include "frontend/base/source.hpp"

namespace heddle::grader {

/// A file to grade.
struct Answer {
  std::string path;
  std::shared_ptr<const Source> source;  ///< Null if it cannot be read as a model,
  std::string error;                     ///< and why.
};

/// All that one student has handed in.
struct HandIn {
  std::string student;
  std::string id;    ///< The student's number in Moodle or Canvas. May be empty.
  std::string path;  ///< Of the student's folder, or first file.
  std::vector<Answer> answers;
  std::vector<std::string> others;  ///< The names of what is not graded.
  bool has_untried_answers = false;
};

/// What `heddle grade` finds in the files, folders and zip files that it is given.
struct HandIns {
  std::vector<HandIn> students;
  std::vector<std::string> not_graded;  ///< The paths of other files.
};

struct HandInOptions {
  std::string lab;       ///< Which a pattern such as `*.hed` takes in. It is left out, as is old feedback.
  std::string feedback;  ///< The folder for that, which is no student's. May be empty.
  bool has_one_student = false;
};

/// The job's time holds for the reading of each file. Throws `InputError` if there is too much to read.
[[nodiscard]] HandIns hand_ins_in(const std::vector<std::string>& paths, const HandInOptions& options,
                                  Job& job);

/// A file for each student: `in/ada/lock.hed` and `in/bob/lock.hed` get `ada-lock.txt` and `bob-lock.txt`.
[[nodiscard]] std::vector<std::string> feedback_files(const std::string& folder,
                                                      const std::vector<HandIn>& students);

/// Whether it is a plain file, and no link, that starts as feedback does.
[[nodiscard]] bool holds_feedback(const std::string& path);

}  // namespace heddle::grader
