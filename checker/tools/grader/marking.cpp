#include "checker/tools/grader/marking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "checker/api/option_text.hpp"
#include "checker/lab/audit.hpp"
#include "checker/report/reports.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/source.hpp"
#include "frontend/base/text.hpp"

namespace heddle::grader {
namespace {

constexpr std::size_t most_steps_told = 400;
constexpr std::size_t most_code_bytes = 100;
constexpr std::size_t most_reason_bytes = 300;

/// The story, with the file of each line.
std::string steps_text(const Story& story, const lab::Joined& joined) {
  const std::size_t first = story.lines.size() - std::min(story.lines.size(), most_steps_told);
  std::vector<std::vector<std::string>> rows;
  if (first > 0) rows.push_back({"", "", fmt::format("({} left out)", counted(first, "step"))});
  for (std::size_t i = first; i < story.lines.size(); ++i) {
    const StoryLine& line = story.lines[i];
    if (story.loop == i) rows.push_back({"", "", "and then, over and over:"});
    const bool starts_turn = i == first || story.loop == i || story.lines[i - 1].thread != line.thread;
    rows.push_back({starts_turn ? line.thread : "", joined.where(line.line),
                    shortened(without_comment(line.source), most_code_bytes),
                    joined.reworded(fmt::to_string(fmt::join(line.effects, ", ")))});
  }
  return table(rows);
}

std::string remarks_text(const std::vector<std::string>& remarks, const lab::Joined& joined) {
  std::string text = remarks.empty() ? "" : "\n";
  for (const std::string& remark : remarks) text += fmt::format("  {}\n", printable(joined.reworded(remark)));
  return text;
}

Trial failure(const Violation& violation, const lab::Joined& joined) {
  const std::uint32_t line = violation.place.line;
  Trial trial{.standing = Standing::Fail,
              .kind = std::string(name(violation.kind)),
              .reason = fmt::format("{}{}: {}", violation.subject,
                                    line == 0 ? "" : fmt::format(" ({})", joined.where(line)),
                                    shortened(joined.reworded(violation.message), most_reason_bytes))};
  if (!violation.story.lines.empty()) trial.detail += "\n" + steps_text(violation.story, joined);
  if (!violation.operations.empty()) trial.detail += "\n" + draw_timeline(violation.operations);
  trial.detail += remarks_text(violation.explanation, joined);
  return trial;
}

Result perform(const std::string& command, const Task& task, Job& job, const Model& model) {
  if (command == "outcomes") return list_outcomes(job, model, task.globals);
  if (command == "serial") return check_serializability(job, model);
  if (command == "abstract") return check_abstraction(job, model);
  VerifyResult result = verify(job, model, task.verify);
  if (result.violations) result.violation = std::move(result.violations->all.front());
  return result;
}

Trial judged(const Expectation& expectation, const Result& result, const Limits& limits,
             const lab::Joined& joined) {
  const Summary summary = summary_of(result, limits);
  const std::optional got = expectation.mismatch(summary);
  if (!got) return {};
  if (result.violation) return failure(*result.violation, joined);
  if (result.stopped) {
    return {.standing = Standing::Incomplete,
            .reason = joined.reworded(summary.message),
            .detail = remarks_text(result.notes, joined)};
  }
  return {.standing = Standing::Fail,
          .reason = shortened(fmt::format("wanted {}, got {}", expectation.wanted, *got), most_reason_bytes)};
}

Trial rejection(const InputError& error, const lab::Joined& joined) {
  const Diagnostic& first = error.diagnostics().front();
  const std::string where = first.place.line == 0 ? "" : joined.where(first.place.line) + ": ";
  Trial trial{.standing = Standing::Rejected,
              .reason = where + shortened(joined.reworded(first.message), most_reason_bytes)};
  for (const Diagnostic& diagnostic : error.diagnostics()) trial.detail += joined.render(diagnostic);
  return trial;
}

/// The names that a command looks up only once it has a model.
void check_names(const lab::Lab& lab, const Task& task) {
  if (const std::optional<std::string>& wanted = task.verify.ltl) {
    const auto is_wanted = [&](const syntax::Ltl& each) {
      return wanted == (each.name ? each.name->text : on_one_line(lab.source->slice(each.place)));
    };
    if (std::ranges::none_of(lab.model.formulas, is_wanted))
      throw InputError(fmt::format("the lab has no `ltl` property `{}`", *wanted));
  }
  for (const std::string& wanted : task.globals) {
    const auto is_wanted = [&](const syntax::Variable& each) { return each.name.text == wanted; };
    if (!lab.required.contains(wanted) && std::ranges::none_of(lab.model.globals, is_wanted))
      throw InputError(fmt::format("`--of` names `{}`, which is no global of the lab", wanted));
  }
}

}  // namespace

Marker::Marker(const lab::Lab& lab, const TaskReader& read_task, const RunOptions& limits)
    : lab_(&lab), seconds_(limits.max_time.value_or(0)) {
  const std::set<std::string> commands{"check", "outcomes", "serial", "abstract"};
  for (const Expectation& expectation : expectations_in(*lab.source)) {
    const auto refuse = [&](const std::string& why) {
      throw InputError(lab.source->place_of_line(expectation.line), "bad `expect` line: " + why);
    };
    if (!commands.contains(expectation.arguments.front()))
      refuse("a lab can run `check`, `outcomes`, `serial` and `abstract`");
    if (expectation.accepts("error") || expectation.accepts("incomplete"))
      refuse("a lab cannot ask for `error` or `incomplete`");
    try {
      Task task = read_task(expectation);
      lab::audit_lab(lab, compile_options_of(task.model));
      check_names(lab, task);
      task.run = {.reductions = limits.reductions ? limits.reductions : task.run.reductions,
                  .jobs = 1,
                  .max_memory = limits.max_memory,
                  .max_states = limits.max_states ? limits.max_states : task.run.max_states};
      lines_.emplace_back(expectation, std::move(task));
    } catch (const InputError& error) {
      if (error.diagnostics().front().place.line != 0) throw;
      refuse(error.what());
    }
  }
  if (lines_.empty()) throw InputError("the lab has no `// expect:` line, so every file would pass");
}

std::vector<Trial> Marker::all(Trial trial) const {
  std::vector<Trial> trials;
  for (const auto& [expectation, task] : lines_) {
    trial.command = expectation.command();
    trials.push_back(trial);
  }
  return trials;
}

Trial Marker::out_of_time() const {
  return {.standing = Standing::Incomplete,
          .reason = fmt::format("the time limit of {} s was reached", seconds_)};
}

std::vector<Trial> Marker::mark(const std::string& path) const {
  try {
    return mark(Source::read(path));
  } catch (const InputError& error) {
    return all(
        {.standing = Standing::Rejected, .reason = error.what(), .detail = printable(error.what()) + "\n"});
  } catch (const std::bad_alloc&) {
    return all({.standing = Standing::Incomplete, .reason = "memory ran out"});
  } catch (const std::exception& error) {
    return all({.standing = Standing::Incomplete, .reason = internal_error_text(error)});
  }
}

std::vector<Trial> Marker::mark(const Source& submission) const {
  const auto seconds_left = [this, start = std::chrono::steady_clock::now()] {
    return seconds_ - std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const lab::Joined joined(submission, *lab_->source);
  const auto attempt = [&](const Expectation& expectation, Task task) {
    task.run.max_time = seconds_left();
    if (task.run.max_time <= 0) return out_of_time();
    Job job(task.run);
    std::optional<Model> model;
    Result result{.stopped = until_stopped([&] {
                    job.within_memory([&] {
                      lab::audit_code(*lab_, joined, compile_options_of(task.model));
                      model.emplace(joined.source(), task.model);
                    });
                  })};
    if (model) result = perform(expectation.arguments.front(), task, job, *model);
    Trial trial = judged(expectation, result, job.limits(), joined);
    if (trial.standing == Standing::Incomplete && seconds_left() <= 0) trial.reason = out_of_time().reason;
    return trial;
  };
  try {
    lab::audit_declarations(*lab_, submission);
    std::vector<Trial> trials;
    for (const auto& [expectation, task] : lines_)
      trials.emplace_back(attempt(expectation, task)).command = expectation.command();
    return trials;
  } catch (const InputError& error) {
    return all(rejection(error, joined));
  }
}

}  // namespace heddle::grader
