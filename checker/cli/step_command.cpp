#include <fmt/format.h>

#include <iostream>

#include "checker/cli/prompt.hpp"
#include "checker/cli/saved_model.hpp"
#include "checker/cli/session.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/decode.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {
namespace {

/// A person gets another try after a mistake. A script ends there, since its next lines rest on this one.
void converse(Session& session, bool is_person, bool is_silent) {
  const auto say = [&](const std::string& text) {
    if (!is_silent) std::cout << text << std::flush;
  };
  say(session.greeting());
  for (std::size_t number = 1; !session.is_over() && std::cout; ++number) {
    std::optional line = read_command_line(is_person);
    if (!line) {
      say(is_person ? "\n" : "");
      return;
    }
    const std::string command = on_one_line(decode_text(*line, "the list of commands"));
    if (!is_person && (command.empty() || command.starts_with('#'))) continue;
    if (!is_person) say(fmt::format("(heddle) {}\n", printable(command)));
    try {
      say(session.obey(command));
    } catch (const InputError& error) {
      if (!is_person) throw InputError(fmt::format("line {} of the commands: {}", number, error.what()));
      say(fmt::format("error: {}\n", printable(error.what())));
    }
  }
}

Report run_step(Call& call) {
  const bool is_silent = call.flag("--json").has_value();
  Report report;
  const std::optional stopped = until_stopped([&] {
    Session session(call);
    converse(session, is_interactive() && !is_silent, is_silent);
    report = session.report();
  });
  if (stopped)
    return report_of(Result{.stopped = stopped}, {.file = call.operands.front(), .style = call.style});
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
