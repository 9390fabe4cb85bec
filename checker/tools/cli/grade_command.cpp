#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "checker/report/grade_report.hpp"
#include "checker/platform/children.hpp"
#include "checker/tools/cli/hand_ins.hpp"
#include "checker/tools/cli/html_flag.hpp"
#include "checker/tools/cli/marking.hpp"
#include "checker/tools/cli/model.hpp"
#include "checker/platform/output_file.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle {

// For the way from a child process to its parent.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, command, mark, kind, reason, detail)

namespace cli {

namespace fs = std::filesystem;

namespace {

constexpr double usual_grading_seconds = 60;
constexpr std::uint64_t usual_grading_memory = std::uint64_t{1} << 30U;
/// A search stops itself at its limit. A process that is still there this much later is killed.
constexpr double seconds_of_grace = 2;

/// Before the grading, which may be long.
void check_outputs(const Call& call, const std::vector<std::string>& submissions,
                   const std::vector<std::string>& feedback) {
  std::vector<std::string> outputs = feedback;
  for (const char* const flag : {"--csv", "--junit"}) {
    const std::optional path = call.flag(flag);
    if (!path) continue;
    // As in `--csv *.hed`, where the name of the table was forgotten.
    if (path->ends_with(".hed"))
      throw InputError(fmt::format("`{}` would overwrite the model {}", flag, *path));
    outputs.push_back(*path);
  }
  Call reading = call;
  reading.operands.insert(reading.operands.end(), submissions.begin(), submissions.end());
  std::set<fs::path> seen;
  for (const std::string& path : outputs) {
    if (std::error_code error; fs::exists(path, error)) refuse_to_overwrite_input(reading, path);
    if (!seen.insert(resolved(path)).second)
      throw InputError(fmt::format("two outputs would go to {}", path));
  }
  for (const std::string& path : feedback) {
    if (std::error_code error; fs::exists(fs::symlink_status(path, error)) && !holds_feedback(path))
      throw InputError(fmt::format(
          "{} is not heddle's feedback, and is not overwritten; give `--feedback` a folder of its own",
          path));
  }
  if (const std::optional folder = call.flag("--feedback")) {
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
      grade.trials = marker.all({.mark = Standing::Incomplete, .reason = "the process that checked it died"});
      break;
  }
  return grade;
}

Report run_grade(Call& call) {
  call.source = read_source_as_part(call.operands.front(), call);
  const lab::Lab lab(call.source);
  std::map<std::string, ir::SearchOption> options;
  for (const syntax::Option& option : lab.model.options)
    options[option.name.text] = {.value = option.value.text, .place = option.value.place};
  const Settings settings(call, options);
  const double seconds = settings.seconds("--max-time").value_or(usual_grading_seconds);
  const std::uint64_t memory = std::max<std::uint64_t>(
      settings.bytes("--max-memory").value_or(std::min(usual_grading_memory, default_memory_limit())), 1);
  static_cast<void>(reductions_of(settings));
  static_cast<void>(settings.count("--max-states", 1));
  std::vector<std::string> flags{"--max-memory", std::to_string(memory)};
  for (const char* const flag : {"--reduce", "--max-states"}) {
    if (const std::optional value = call.flag(flag)) flags.insert(flags.end(), {flag, *value});
  }
  const Marker marker(lab, flags, seconds);

  const HandIns hand_ins =
      hand_ins_in({call.operands.begin() + 1, call.operands.end()}, call.operands.front());
  const std::vector<std::string>& submissions = hand_ins.files;
  if (submissions.empty()) throw InputError("found no submission, so nothing was graded");
  const std::optional folder = call.flag("--feedback");
  const std::vector feedback = folder ? feedback_files(*folder, submissions) : std::vector<std::string>();
  check_outputs(call, submissions, feedback);

  // This job only counts the workers. The limits are those of each child.
  Call batch;
  if (const std::optional given = call.flag("--jobs")) batch.flags["--jobs"] = {*given};
  const Job job(batch, Settings(batch));
  const std::size_t room = std::max<std::size_t>(default_memory_limit() / memory, 1);
  const std::vector children =
      run_in_children(submissions.size(), call.flag("--jobs") ? job.jobs : std::min(job.jobs, room),
                      seconds + seconds_of_grace, [&](std::size_t index) {
                        return nlohmann::json(marker.mark(submissions[index]))
                            .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
                      });
  if (was_interrupted()) {
    const std::string message = "the grading was interrupted, and no file was written";
    return {Verdict::Incomplete,
            fmt::format("{}  {}\n", call.style.banner(Verdict::Incomplete), message),
            {{"verdict", name(Verdict::Incomplete)}, {"message", message}}};
  }

  std::vector<Grade> grades;
  grades.reserve(submissions.size());
  for (std::size_t i = 0; i < submissions.size(); ++i)
    grades.push_back(grade_of(submissions[i], children[i], marker));
  const Watch& watch = call.budget->watch;
  if (const std::optional path = call.flag("--csv")) write_whole(*path, csv_of(grades), watch);
  if (const std::optional path = call.flag("--junit"))
    write_whole(*path, junit_of(lab.source->name(), grades), watch);
  for (std::size_t i = 0; i < feedback.size(); ++i) write_whole(feedback[i], feedback_text(grades[i]), watch);
  return report_of(lab.source->name(), grades, hand_ins.not_graded);
}

}  // namespace

Command grade_command() {
  return {.name = "grade",
          .summary = "Run a lab's `// expect:` lines on each submission, in files and folders",
          .example = "heddle grade models/labs/bridge/lab.hed hand-in --csv grades.csv --feedback feedback",
          .operand = "LAB",
          .flags = {{"--csv", "FILE", "Also write the table for a spreadsheet"},
                    {"--junit", "FILE", "Also write the results as JUnit XML"},
                    {"--feedback", "FOLDER", "Write a text for each submission, with its counterexample"},
                    {"--jobs", "N", "Submissions to check at once (default: one for each core)"},
                    {"--max-time", "SECONDS", "The limit for each submission (default: 60)"},
                    {"--max-memory", "SIZE", "The limit for each submission (default: 1G)"},
                    {"--max-states", "N", "The limit for each search"},
                    {"--reduce", "LIST", "all (default), none, or some of local,sharing,por,symmetry"}},
          .run = run_grade,
          .second_operand = "SUBMISSION...",
          .limits_each_part = true};
}

}  // namespace cli
}  // namespace heddle
