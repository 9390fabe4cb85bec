#include <fmt/format.h>
#include <unistd.h>

#include "checker/platform/input_file.hpp"
#include "checker/result/wording.hpp"
#include "checker/platform/output_file.hpp"
#include "checker/tools/cli/prompt.hpp"
#include "checker/tools/cli/saved_model.hpp"
#include "checker/tools/cli/session.hpp"
#include "frontend/base/decode.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {
namespace {

/// A person gets another try after a mistake, and the whole budget for each command.
void converse(Session& session, Budget& budget) {
  const auto say = [](const std::string& text) { write_result(STDOUT_FILENO, text); };
  say(session.greeting());
  while (!session.is_over()) {
    const std::optional line = read_typed_line();
    const bool leaves_by_interrupt = was_interrupted();
    budget.restart();
    if (!line || leaves_by_interrupt) {
      say("\n");
      return;
    }
    try {
      say(session.obey(decode_text(*line, "the line")));
    } catch (const InputError& error) {
      say(fmt::format("error: {}\n", printable(error.what())));
    } catch (const Stopped& stopped) {
      budget.restart();
      session.recover();
      say(fmt::format("error: {}\n", printable(stop_text(stopped, budget.limits()))));
    }
    forget_interrupt();
  }
}

/// A script ends at a mistake, since its next lines rest on this one. All of it has one budget.
void run_script(Session& session, const Watch& watch, bool is_silent) {
  const auto say = [&](const std::string& text) {
    if (!is_silent) write_result(STDOUT_FILENO, text);
  };
  say(session.greeting());
  InputFile script(watch);
  for (std::size_t number = 1; !session.is_over(); ++number) {
    const std::optional line = read_script_line(script);
    if (!line) return;
    const std::string command = on_one_line(decode_text(*line, "the list of commands"));
    if (command.empty() || command.starts_with('#')) continue;
    say(fmt::format("(heddle) {}\n", printable(command)));
    try {
      watch.poll();
      say(session.obey(command));
    } catch (const InputError& error) {
      throw InputError(fmt::format("line {} of the commands: {}", number, error.what()));
    }
  }
}

Report run_step(Call& call) {
  const bool is_silent = call.flag("--json").has_value();
  Session session(call);
  if (is_interactive() && !is_silent) {
    converse(session, *call.budget);
  } else {
    run_script(session, call.budget->watch, is_silent);
  }
  const Reprieve reprieve(call.budget->watch);
  Report report = session.report();
  report.is_told = true;
  return report;
}

}  // namespace

Command step_command() {
  Flags flags =
      Flags{{"--load", "RESULT", "Start at the end of a counterexample that was saved with `--json`"}} +
      saved_result_flags() + model_flags() + search_flags();
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "--reduce" || flag.name == "--jobs"; });
  return {.name = "step",
          .summary = "Choose the schedule by hand; it reads commands from standard input",
          .example = "heddle step models/lost-update.hed",
          .operand = "MODEL",
          .flags = std::move(flags),
          .run = run_step};
}

}  // namespace heddle::cli
