#include "checker/tools/cli/marking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <set>
#include <sstream>

#include "checker/lab/audit.hpp"
#include "checker/report/style.hpp"
#include "checker/result/wording.hpp"
#include "checker/tools/cli/app.hpp"
#include "checker/tools/cli/model.hpp"
#include "frontend/base/line_place.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {
namespace {

constexpr std::size_t most_steps_told = 400;
constexpr std::size_t most_code_bytes = 100;
constexpr std::size_t most_reason_bytes = 300;

std::string shortened(const std::string& text, std::size_t most) {
  return text.size() <= most ? text : text.substr(0, text.rfind(' ', most) % (most + 1)) + " ...";
}

std::string command_of(const Expectation& expectation) {
  return fmt::to_string(fmt::join(expectation.arguments, " "));
}

/// The story, with the file of each line.
std::string steps_text(const Story& story, const lab::Joined& joined) {
  const std::size_t first = story.lines.size() - std::min(story.lines.size(), most_steps_told);
  std::vector<std::vector<std::string>> rows;
  if (first > 0) rows.push_back({"", "", fmt::format("({} left out)", counted(first, "step"))});
  for (std::size_t i = first; i < story.lines.size(); ++i) {
    const StoryLine& line = story.lines[i];
    if (story.loop == i) rows.push_back({"", "", "and then, over and over:"});
    const bool starts_turn = i == first || story.loop == i || story.lines[i - 1].thread != line.thread;
    const bool has_string = line.source.find('"') != std::string::npos;
    rows.push_back({starts_turn ? line.thread : "", joined.where(line.line),
                    shortened(has_string ? line.source : line.source.substr(0, line.source.find(" //")),
                              most_code_bytes),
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
  Trial trial{.mark = Standing::Fail,
              .kind = std::string(name(violation.kind)),
              .reason = fmt::format("{}{}: {}", violation.subject,
                                    line == 0 ? "" : fmt::format(" ({})", joined.where(line)),
                                    shortened(joined.reworded(violation.message), most_reason_bytes))};
  if (!violation.story.lines.empty()) trial.detail += "\n" + steps_text(violation.story, joined);
  if (!violation.operations.empty()) trial.detail += "\n" + draw_timeline(violation.operations);
  trial.detail += remarks_text(violation.explanation, joined);
  return trial;
}

Trial judged(const Expectation& expectation, const Report& report, const lab::Joined& joined) {
  const std::optional got = expectation.mismatch(report);
  if (!got) return {};
  if (report.verdict == Verdict::Incomplete) {
    return {.mark = Standing::Incomplete,
            .reason = joined.reworded(report.json.value("message", "the search was not complete")),
            .detail = remarks_text(report.json.value("notes", std::vector<std::string>()), joined)};
  }
  if (!report.page.exhibits.empty()) return failure(report.page.exhibits.front().violation, joined);
  return {.mark = Standing::Fail,
          .reason = shortened(fmt::format("wanted {}, got {}", expectation.wanted, *got), most_reason_bytes)};
}

Trial rejection(const InputError& error, const lab::Joined& joined) {
  const Diagnostic& first = error.diagnostics().front();
  const std::string where = first.place.line == 0 ? "" : joined.where(first.place.line) + ": ";
  Trial trial{.mark = Standing::Rejected,
              .reason = where + shortened(joined.reworded(first.message), most_reason_bytes)};
  for (const Diagnostic& diagnostic : error.diagnostics()) trial.detail += joined.render(diagnostic);
  return trial;
}

/// The flags of a line that has been parsed without fault. All that matter here have a value.
Call call_of(const Expectation& expectation) {
  Call call;
  const std::vector<std::string>& words = expectation.arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (const std::size_t sign = words[i].find('='); sign != std::string::npos) {
      call.flags[words[i].substr(0, sign)].push_back(words[i].substr(sign + 1));
    } else if (i + 1 < words.size()) {
      call.flags[words[i]].push_back(words[i + 1]);
    }
  }
  return call;
}

/// The values that a command looks at only once it has a model.
void check_late_flags(const lab::Lab& lab, const Call& call) {
  const Settings settings(call);
  static_cast<void>(reductions_of(settings));
  static_cast<void>(settings.count("--max-states", 1));
  if (const std::optional wanted = call.flag("--ltl")) {
    const auto is_wanted = [&](const syntax::Ltl& each) {
      return wanted == (each.name ? each.name->text : on_one_line(lab.source->slice(each.place)));
    };
    if (std::ranges::none_of(lab.model.formulas, is_wanted))
      throw InputError(fmt::format("the lab has no `ltl` property `{}`", *wanted));
  }
  std::istringstream list(call.flag("--of").value_or(""));
  for (std::string item; std::getline(list, item, ',');) {
    const std::string wanted = on_one_line(item);
    const auto is_wanted = [&](const syntax::Variable& each) { return each.name.text == wanted; };
    if (!lab.required.contains(wanted) && std::ranges::none_of(lab.model.globals, is_wanted))
      throw InputError(fmt::format("`--of` names `{}`, which is no global of the lab", wanted));
  }
}

}  // namespace

Marker::Marker(const lab::Lab& lab, std::vector<std::string> flags, double seconds)
    : lab_(&lab), expectations_(expectations_in(*lab.source)), flags_(std::move(flags)), seconds_(seconds) {
  if (expectations_.empty()) throw InputError("the lab has no `// expect:` line, so every file would pass");
  const std::set<std::string> commands{"check", "outcomes", "serial", "abstract"};
  for (const Expectation& expectation : expectations_) {
    const auto refuse = [&](const std::string& why) {
      throw InputError(place_of_line(*lab.source, expectation.line), "bad `expect` line: " + why);
    };
    if (!commands.contains(expectation.arguments.front()))
      refuse("a lab can run `check`, `outcomes`, `serial` and `abstract`");
    if (expectation.accepts("error") || expectation.accepts("incomplete"))
      refuse("a lab cannot ask for `error` or `incomplete`");
    // The command line is tried out as far as the loading of the model.
    struct Loaded : std::exception {};
    std::vector<std::string> arguments = expectation.arguments;
    arguments.insert(arguments.begin() + 1, "submission");
    try {
      static_cast<void>(execute_on(
          [&](const CompileOptions& options) -> std::shared_ptr<const Source> {
            lab::audit_lab(lab, options);
            check_late_flags(lab, call_of(expectation));
            throw Loaded();
          },
          arguments));
    } catch (const Loaded&) {
      continue;
    } catch (const InputError& error) {
      if (error.diagnostics().front().place.line != 0) throw;
      refuse(error.what());
    }
    refuse("it checks nothing");
  }
}

std::vector<Trial> Marker::all(Trial trial) const {
  std::vector<Trial> trials;
  for (const Expectation& expectation : expectations_) {
    trial.command = command_of(expectation);
    trials.push_back(trial);
  }
  return trials;
}

Trial Marker::out_of_time() const {
  return {.mark = Standing::Incomplete,
          .reason = fmt::format("the time limit of {} s was reached", seconds_)};
}

std::vector<Trial> Marker::mark(const std::string& path) const {
  try {
    return mark(Source::read(path));
  } catch (const InputError& error) {
    return all(
        {.mark = Standing::Rejected, .reason = error.what(), .detail = printable(error.what()) + "\n"});
  } catch (const std::bad_alloc&) {
    return all({.mark = Standing::Incomplete, .reason = "memory ran out"});
  } catch (const std::exception& error) {
    return all({.mark = Standing::Incomplete,
                .reason = fmt::format("{}; this is a fault in heddle, not in the input", error.what())});
  }
}

std::vector<Trial> Marker::mark(const Source& submission) const {
  const auto seconds_left = [this, start = std::chrono::steady_clock::now()] {
    return seconds_ - std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const lab::Joined joined(submission, *lab_->source);
  const auto supply = [&](const CompileOptions& options) {
    lab::audit_code(*lab_, joined, options);
    return joined.source();
  };
  const auto attempt = [&](const Expectation& expectation) {
    const double seconds = seconds_left();
    if (seconds <= 0) return out_of_time();
    std::vector<std::string> arguments = expectation.arguments;
    arguments.insert(arguments.begin() + 1, "submission");
    arguments.insert(arguments.end(), flags_.begin(), flags_.end());
    arguments.insert(arguments.end(), {"--jobs", "1", "--max-time", fmt::to_string(seconds)});
    Trial trial = judged(expectation, execute_on(supply, arguments), joined);
    if (trial.mark == Standing::Incomplete && seconds_left() <= 0) trial.reason = out_of_time().reason;
    return trial;
  };
  try {
    lab::audit_declarations(*lab_, submission);
    std::vector<Trial> trials;
    for (const Expectation& expectation : expectations_)
      trials.emplace_back(attempt(expectation)).command = command_of(expectation);
    return trials;
  } catch (const InputError& error) {
    return all(rejection(error, joined));
  }
}

}  // namespace heddle::cli
