#include "checker/tools/grader/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "checker/lab/joined.hpp"
#include "checker/platform/children.hpp"
#include "checker/platform/memory.hpp"
#include "checker/platform/output_file.hpp"
#include "checker/platform/signals.hpp"
#include "checker/report/grade_report.hpp"
#include "checker/result/wording.hpp"
#include "checker/tools/grader/hand_ins.hpp"
#include "checker/tools/grader/marking.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle {

// For the way from a child process to its parent.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, standing, kind, reason, detail, where)

namespace grader {

namespace fs = std::filesystem;

namespace {

/// For work that makes no new state, such as a long loop within one action.
constexpr double usual_processor_seconds = 60;
/// A search stops itself at its limit. A process that is still there this much later is killed.
constexpr double seconds_of_grace = 2;

/// Before the grading, which may be long.
void check_outputs(const GradeOptions& options, const std::vector<std::string>& inputs,
                   const std::vector<std::string>& feedback) {
  std::vector<std::string> outputs = feedback;
  for (const auto& [flag, path] :
       {std::pair("--csv", options.csv), std::pair("--junit", options.junit),
        std::pair("--gradescope", options.gradescope), std::pair("--html", options.html)}) {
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

Allowance allowance_of(const Check& check) {
  const std::optional<double>& seconds = check.task.run.max_time;
  return seconds ? Allowance{*seconds + seconds_of_grace, false} : Allowance{usual_processor_seconds, true};
}

Trial trial_of(const ChildResult& child, const Check& check) {
  if (child.end == ChildResult::End::Returned) return nlohmann::json::parse(child.output).get<Trial>();
  if (child.end == ChildResult::End::Died)
    return {.standing = Standing::Ungraded, .reason = "the process that checked it died"};
  const std::optional<double>& seconds = check.task.run.max_time;
  return {.standing = Standing::Incomplete,
          .reason = fmt::format("the {}time limit of {} s was reached", seconds ? "" : "processor ",
                                seconds.value_or(usual_processor_seconds))};
}

/// Runs all checks of a lab on files.
class Examiner {
 public:
  Examiner(const lab::Lab& lab, const std::vector<Check>& checks, const Job& job)
      : lab_(lab), checks_(checks), jobs_(job.workers()) {
    if (job.options().jobs) return;
    for (const Check& check : checks) {
      const std::uint64_t memory = std::max<std::uint64_t>(check.task.run.max_memory.value_or(1), 1);
      jobs_ = std::clamp<std::size_t>(default_memory_limit() / memory, 1, jobs_);
    }
  }

  /// One for each file, without its student. After Ctrl-C they mean nothing.
  [[nodiscard]] std::vector<Grade> grades_of(const std::vector<Answer>& answers) const {
    std::vector<std::pair<const Source*, const Check*>> work;
    std::vector<Allowance> allowances;
    for (const Answer& answer : answers) {
      if (!answer.source) continue;
      for (const Check& check : checks_) {
        work.emplace_back(answer.source.get(), &check);
        allowances.push_back(allowance_of(check));
      }
    }
    const std::vector<ChildResult> children = run_in_children(allowances, jobs_, [&](std::size_t index) {
      return nlohmann::json(mark(lab_, *work[index].second, *work[index].first))
          .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    });
    std::vector<Grade> grades;
    std::size_t done = 0;
    for (const Answer& answer : answers) {
      if (!answer.source) {
        grades.push_back(uniform(answer.path, refusal(answer.error)));
        continue;
      }
      Grade result{.submission = answer.path};
      for (const Check& check : checks_) {
        result.seconds += children[done].seconds;
        result.trials.push_back(labelled(trial_of(children[done++], check), check));
      }
      // A rule that is broken under one setting costs all points.
      grades.push_back(result.worst().standing == Standing::Rejected ? uniform(answer.path, result.worst())
                                                                     : result);
    }
    return grades;
  }

  /// With the same outcome for each check.
  [[nodiscard]] Grade uniform(const std::string& path, const Trial& trial) const {
    Grade result{.submission = path};
    for (const Check& check : checks_) result.trials.push_back(labelled(trial, check));
    return result;
  }

 private:
  static Trial labelled(Trial trial, const Check& check) {
    trial.command = check.expectation.command();
    trial.title = check.weight.title;
    trial.points = check.weight.points;
    return trial;
  }

  const lab::Lab& lab_;
  const std::vector<Check>& checks_;
  std::size_t jobs_;
};

void require_pass(const Examiner& examiner, const std::shared_ptr<const Source>& solution) {
  const std::vector<Answer> answers{Answer{solution->name(), solution}};
  const Trial worst = examiner.grades_of(answers).front().worst();
  if (worst.standing != Standing::Pass && !was_interrupted()) {
    throw InputError(fmt::format("nobody was graded, since the solution {} does not pass `{}`: {}",
                                 solution->name(), worst.label(), worst.reason));
  }
}

Trial nothing_to_grade(const HandIn& hand_in) {
  constexpr std::size_t most_bytes_named = 200;
  const std::string others = shortened(listed(hand_in.others), most_bytes_named);
  return {.standing = Standing::Ungraded,
          .reason = hand_in.others.empty() ? "nothing was handed in"
                                           : "there is no `.hed` file to grade, only " + others};
}

/// One for each student. Of several files the best counts, and the others join those that are not graded.
std::vector<Grade> grades_of_students(const Examiner& examiner, HandIns& hand_ins) {
  std::vector<Answer> answers;
  for (const HandIn& hand_in : hand_ins.students)
    answers.insert(answers.end(), hand_in.answers.begin(), hand_in.answers.end());
  const std::vector<Grade> all = examiner.grades_of(answers);
  const auto merit = [](const Grade& each) {
    return std::pair(each.score(), -static_cast<int>(each.worst().standing));
  };
  std::vector<Grade> grades;
  auto first = all.begin();
  for (const HandIn& hand_in : hand_ins.students) {
    const auto end = first + std::ssize(hand_in.answers);
    const auto best = std::ranges::max_element(first, end, {}, merit);
    grades.push_back(best == end ? examiner.uniform(hand_in.path, nothing_to_grade(hand_in)) : *best);
    if (hand_in.has_untried_answers && grades.back().worst().standing != Standing::Pass) {
      grades.back() = examiner.uniform(
          hand_in.path,
          {.standing = Standing::Ungraded,
           .reason = "there are too many `.hed` files to try all, and none that was tried passes"});
    }
    grades.back().student = hand_in.student;
    grades.back().id = hand_in.id;
    for (; first != end; ++first) {
      if (first != best) hand_ins.not_graded.push_back(first->submission);
    }
  }
  return grades;
}

std::optional<Failure> first_failure(const lab::Lab& lab, const std::vector<Check>& checks,
                                     const HandIn& hand_in, const Grade& result) {
  const auto failed = std::ranges::find(result.trials, Standing::Fail, &Trial::standing);
  if (failed == result.trials.end()) return std::nullopt;
  for (const Answer& answer : hand_in.answers) {
    if (answer.path == result.submission && answer.source)
      return Failure{checks.at(static_cast<std::size_t>(failed - result.trials.begin())),
                     lab::in_a_row(*answer.source, *lab.source)};
  }
  return std::nullopt;
}

}  // namespace

Graded grade(Job& job, std::shared_ptr<const Source> lab_source, const std::vector<std::string>& paths,
             const GradeOptions& options, const TaskReader& read_task, Style style) {
  const lab::Lab lab(std::move(lab_source));
  const std::string& lab_name = lab.source->name();
  const std::vector<Check> checks = checks_of(lab, read_task, job.options());
  const Examiner examiner(lab, checks, job);
  const std::shared_ptr<const Source> solution = options.solution ? job.read(*options.solution) : nullptr;

  HandIns hand_ins =
      hand_ins_in(paths, {lab_name, options.feedback.value_or(""), options.gradescope.has_value()}, job);
  if (hand_ins.students.empty()) throw InputError("found no submission, so nothing was graded");
  const std::vector<std::string> feedback =
      options.feedback ? feedback_files(*options.feedback, hand_ins.students) : std::vector<std::string>();
  std::vector<std::string> inputs = paths;
  inputs.insert(inputs.end(), {lab_name, options.solution.value_or("")});
  for (const HandIn& hand_in : hand_ins.students) {
    for (const Answer& answer : hand_in.answers) inputs.push_back(answer.path);
  }
  check_outputs(options, inputs, feedback);

  if (solution) require_pass(examiner, solution);
  const std::vector<Grade> grades = grades_of_students(examiner, hand_ins);
  job.restart();  // Writing the files gets as long as a check does.
  if (was_interrupted())
    return {incomplete_report("the grading was interrupted, and no file was written", style)};

  if (options.csv) write_whole(*options.csv, csv_of(grades), job.watch);
  if (options.junit) write_whole(*options.junit, junit_of(lab_name, grades), job.watch);
  if (options.gradescope) write_whole(*options.gradescope, gradescope_of(grades.front()), job.watch);
  for (std::size_t i = 0; i < feedback.size(); ++i)
    write_whole(feedback[i], feedback_text(grades[i]), job.watch);
  Graded graded{report_of(lab_name, grades, hand_ins.not_graded)};
  if (grades.size() == 1)
    graded.failure = first_failure(lab, checks, hand_ins.students.front(), grades.front());
  return graded;
}

}  // namespace grader
}  // namespace heddle
