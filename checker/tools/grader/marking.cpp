#include "checker/tools/grader/marking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "checker/api/option_text.hpp"
#include "checker/lab/audit.hpp"
#include "checker/platform/memory.hpp"
#include "checker/report/reports.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/source.hpp"
#include "frontend/base/text.hpp"

namespace heddle::grader {
namespace {

constexpr std::size_t most_steps_told = 400;
constexpr std::size_t most_code_bytes = 100;
constexpr std::size_t most_reason_bytes = 300;
constexpr std::uint64_t usual_grading_states = 10'000'000;
constexpr std::uint64_t usual_grading_memory = std::uint64_t{1} << 30U;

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

/// Of the lines at which the threads of a race or a deadlock stand, one that the student wrote.
Line line_to_blame(const Violation& violation) {
  const auto own = std::ranges::find_if_not(violation.parties, lab::Joined::is_in_lab, &Party::line);
  return lab::Joined::is_in_lab(violation.place.line) && own != violation.parties.end()
             ? own->line
             : violation.place.line;
}

Trial failure(const Violation& violation, const lab::Joined& joined) {
  const std::string where = violation.place.line == 0 ? "" : joined.where(line_to_blame(violation));
  Trial trial{
      .standing = Standing::Fail,
      .kind = std::string(name(violation.kind)),
      .reason = fmt::format("{}{}: {}", violation.subject, where.empty() ? "" : fmt::format(" ({})", where),
                            shortened(joined.reworded(violation.message), most_reason_bytes)),
      .where = where};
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
  for (const std::string& wanted : task.model.properties) {
    const auto is_wanted = [&](const auto& each) { return each.name && each.name->text == wanted; };
    if (wanted != "none" && std::ranges::none_of(lab.model.properties, is_wanted) &&
        std::ranges::none_of(lab.model.formulas, is_wanted))
      throw InputError(fmt::format("the lab has no property `{}`", wanted));
  }
  for (const std::string& wanted : task.globals) {
    const auto is_wanted = [&](const syntax::Variable& each) { return each.name.text == wanted; };
    if (!lab.required.contains(wanted) && std::ranges::none_of(lab.model.globals, is_wanted))
      throw InputError(fmt::format("`--of` names `{}`, which is no global of the lab", wanted));
  }
}

RunOptions limits_of_check(const lab::Lab& lab, const RunOptions& given, const RunOptions& flags) {
  RunOptions run{.reductions = given.reductions ? given.reductions : flags.reductions,
                 .jobs = 1,
                 .max_memory = given.max_memory ? given.max_memory : flags.max_memory,
                 .max_time = given.max_time ? given.max_time : flags.max_time,
                 .max_states = given.max_states ? given.max_states : flags.max_states};
  for (const syntax::Option& line : std::views::reverse(lab.model.options))
    OptionText{line.name.text, line.value.text, line.value.place}.fill(run);
  if (!run.max_memory) run.max_memory = std::min<std::uint64_t>(usual_grading_memory, default_memory_limit());
  if (!run.max_states) run.max_states = usual_grading_states;
  return run;
}

Trial attempt(const lab::Lab& lab, const Check& check, const Source& submission) {
  const lab::Joined joined(submission, *lab.source);
  const Task& task = check.task;
  Job job(task.run);
  std::optional<Model> model;
  Result result;
  try {
    result.stopped = until_stopped([&] {
      job.within_memory([&] {
        lab::audit_declarations(lab, submission);
        lab::audit_code(lab, joined, compile_options_of(task.model));
        model.emplace(joined.source(), task.model);
      });
    });
    if (model) result = perform(check.expectation.arguments.front(), task, job, *model);
  } catch (const InputError& error) {
    Trial trial = rejection(error, joined);
    // A valid model was refused for something outside the submission.
    const Line line = error.diagnostics().front().place.line;
    if (model && (line.number == 0 || lab::Joined::is_in_lab(line))) trial.standing = Standing::Ungraded;
    return trial;
  }
  return judged(check.expectation, result, job.limits(), joined);
}

}  // namespace

std::vector<Check> checks_of(const lab::Lab& lab, const TaskReader& read_task, const RunOptions& limits) {
  const std::set<std::string> commands{"check", "outcomes", "serial", "abstract"};
  const std::vector<Expectation> lines = expectations_in(*lab.source);
  std::map<std::uint32_t, Weight> weights = weights_in(*lab.source, lines);
  std::vector<Check> checks;
  for (const Expectation& expectation : lines) {
    const auto refuse = [&](const std::string& why) {
      throw InputError(lab.source->place_of_line(expectation.line), "bad `expect` line: " + why);
    };
    if (!commands.contains(expectation.arguments.front()))
      refuse("a lab can run `check`, `outcomes`, `serial` and `abstract`");
    if (expectation.accepts("error") || expectation.accepts("incomplete"))
      refuse("a lab cannot ask for `error` or `incomplete`");
    try {
      Task task = read_task(expectation);
      // Whatever its file is called, a submission is not run through a preprocessor.
      task.model.language = ModelOptions::Language::Heddle;
      lab::audit_lab(lab, compile_options_of(task.model));
      check_names(lab, task);
      task.run = limits_of_check(lab, limits, task.run);
      checks.push_back({expectation, std::move(task), weights[expectation.line]});
    } catch (const InputError& error) {
      if (error.diagnostics().front().place.line != 0) throw;
      refuse(error.what());
    }
  }
  if (checks.empty()) throw InputError("the lab has no `// expect:` line, so every file would pass");
  return checks;
}

Trial mark(const lab::Lab& lab, const Check& check, const Source& submission) {
  try {
    return attempt(lab, check, submission);
  } catch (const InputError& error) {
    return refusal(error.what());
  } catch (const std::bad_alloc&) {
    return {.standing = Standing::Incomplete, .reason = "memory ran out"};
  } catch (const std::exception& error) {
    return {.standing = Standing::Ungraded, .reason = internal_error_text(error)};
  }
}

Trial refusal(const std::string& why) {
  return {.standing = Standing::Rejected, .reason = why, .detail = printable(why) + "\n"};
}

}  // namespace heddle::grader
