#include "checker/tools/grader/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <set>

#include "checker/api/option_text.hpp"
#include "checker/platform/children.hpp"
#include "checker/platform/memory.hpp"
#include "checker/platform/output_file.hpp"
#include "checker/platform/signals.hpp"
#include "checker/report/grade_report.hpp"
#include "checker/tools/grader/hand_ins.hpp"
#include "checker/tools/grader/marking.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle {

// For the way from a child process to its parent.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, command, standing, kind, reason, detail)

namespace grader {

namespace fs = std::filesystem;

namespace {

constexpr double usual_grading_seconds = 60;
constexpr std::uint64_t usual_grading_memory = std::uint64_t{1} << 30U;
/// A search stops itself at its limit. A process that is still there this much later is killed.
constexpr double seconds_of_grace = 2;

/// Before the grading, which may be long.
void check_outputs(const GradeOptions& options, const std::vector<std::string>& inputs,
                   const std::vector<std::string>& feedback) {
  std::vector<std::string> outputs = feedback;
  for (const auto& [flag, path] : {std::pair("--csv", options.csv), std::pair("--junit", options.junit)}) {
    if (!path) continue;
    // As in `--csv *.hed`, where the name of the table was forgotten.
    if (path->ends_with(".hed"))
      throw InputError(fmt::format("`{}` would overwrite the model {}", flag, *path));
    outputs.push_back(*path);
  }
  std::set<fs::path> seen;
  for (const std::string& path : outputs) {
    if (std::error_code error; fs::exists(path, error)) refuse_to_overwrite(inputs, path);
    if (!seen.insert(resolved(path)).second)
      throw InputError(fmt::format("two outputs would go to {}", path));
  }
  for (const std::string& path : feedback) {
    if (std::error_code error; fs::exists(fs::symlink_status(path, error)) && !holds_feedback(path))
      throw InputError(fmt::format(
          "{} is not heddle's feedback, and is not overwritten; give `--feedback` a folder of its own",
          path));
  }
  if (const std::optional<std::string>& folder = options.feedback) {
    std::error_code error;
    fs::create_directories(*folder, error);
    if (error) throw InputError(fmt::format("cannot make the folder `{}`: {}", *folder, error.message()));
  }
  for (const std::string& path : outputs) require_writable(path);
}

Grade grade_of(const std::string& submission, const ChildResult& child, const Marker& marker) {
  Grade grade{.submission = submission, .seconds = child.seconds};
  switch (child.end) {
    case ChildResult::End::Returned:
      grade.trials = nlohmann::json::parse(child.output).get<std::vector<Trial>>();
      break;
    case ChildResult::End::TimedOut: grade.trials = marker.all(marker.out_of_time()); break;
    case ChildResult::End::Died:
      grade.trials =
          marker.all({.standing = Standing::Incomplete, .reason = "the process that checked it died"});
      break;
  }
  return grade;
}

/// The lab's `option` lines may give the time and the memory. Its other options count as any model's do.
RunOptions limits_of_each(const lab::Lab& lab, RunOptions given) {
  RunOptions all = given;
  for (const syntax::Option& line : std::views::reverse(lab.model.options))
    OptionText{line.name.text, line.value.text, line.value.place}.fill(all);
  given.max_time = all.max_time.value_or(usual_grading_seconds);
  given.max_memory = std::max<std::uint64_t>(
      all.max_memory.value_or(std::min(usual_grading_memory, default_memory_limit())), 1);
  return given;
}

}  // namespace

Report grade(Job& job, std::shared_ptr<const Source> lab_source, const std::vector<std::string>& paths,
             const GradeOptions& options, const TaskReader& read_task, Style style) {
  const lab::Lab lab(std::move(lab_source));
  const RunOptions each = limits_of_each(lab, job.options());
  const Marker marker(lab, read_task, each);

  const HandIns hand_ins = hand_ins_in(paths, lab.source->name());
  const std::vector<std::string>& submissions = hand_ins.files;
  if (submissions.empty()) throw InputError("found no submission, so nothing was graded");
  const std::vector feedback =
      options.feedback ? feedback_files(*options.feedback, submissions) : std::vector<std::string>();
  std::vector<std::string> inputs = submissions;
  inputs.push_back(lab.source->name());
  check_outputs(options, inputs, feedback);

  const std::size_t room = std::max<std::size_t>(default_memory_limit() / each.max_memory.value_or(1), 1);
  const std::vector children =
      run_in_children(submissions.size(), each.jobs ? job.workers() : std::min(job.workers(), room),
                      each.max_time.value_or(0) + seconds_of_grace, [&](std::size_t index) {
                        return nlohmann::json(marker.mark(submissions[index]))
                            .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
                      });
  job.restart();  // Writing the files gets as long as a submission does.
  if (was_interrupted())
    return incomplete_report("the grading was interrupted, and no file was written", style);

  std::vector<Grade> grades;
  grades.reserve(submissions.size());
  for (std::size_t i = 0; i < submissions.size(); ++i)
    grades.push_back(grade_of(submissions[i], children[i], marker));
  if (options.csv) write_whole(*options.csv, csv_of(grades), job.watch);
  if (options.junit) write_whole(*options.junit, junit_of(lab.source->name(), grades), job.watch);
  for (std::size_t i = 0; i < feedback.size(); ++i)
    write_whole(feedback[i], feedback_text(grades[i]), job.watch);
  return report_of(lab.source->name(), grades, hand_ins.not_graded);
}

}  // namespace grader
}  // namespace heddle
