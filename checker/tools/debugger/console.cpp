#include "checker/tools/debugger/console.hpp"

#include <fmt/format.h>

#include "checker/platform/input_file.hpp"
#include "checker/platform/output_file.hpp"
#include "checker/platform/signals.hpp"
#include "checker/report/reports.hpp"
#include "checker/result/wording.hpp"
#include "checker/tools/debugger/prompt.hpp"
#include "checker/tools/debugger/session.hpp"
#include "frontend/base/decode.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::debugger {
namespace {

/// A person gets another try after a mistake, and the whole budget for each command.
void converse(Session& session, Job& job) {
  const auto restart = [&] {
    forget_interrupt();
    job.restart();
  };
  const auto say = [](const std::string& text) { write_result(Console::Output, text); };
  say(session.greeting());
  while (!session.is_over()) {
    const std::optional line = read_typed_line();
    const bool leaves_by_interrupt = was_interrupted();
    restart();
    if (!line || leaves_by_interrupt) {
      say("\n");
      return;
    }
    try {
      say(session.obey(decode_text(*line, "the line")));
    } catch (const InputError& error) {
      say(fmt::format("error: {}\n", printable(error.what())));
    } catch (const Stopped& stopped) {
      restart();
      session.recover();
      say(fmt::format("error: {}\n", printable(stop_text(stopped, job.limits()))));
    }
    forget_interrupt();
  }
}

/// The next line, without its end; nothing after the last.
std::optional<std::string> read_script_line(std::istream& script) {
  constexpr std::size_t longest = 65'536;
  std::string line;
  for (int letter = script.get(); letter != '\n'; letter = script.get()) {
    if (letter == EOF) return line.empty() ? std::nullopt : std::optional(line);
    if (line.size() == longest) throw InputError(fmt::format("a command is longer than {} bytes", longest));
    line += static_cast<char>(letter);
  }
  return line;
}

/// A script ends at a mistake, since its next lines rest on this one. All of it has one budget.
void run_script(Session& session, const Watch& watch, bool is_silent) {
  const auto say = [&](const std::string& text) {
    if (!is_silent) write_result(Console::Output, text);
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

}  // namespace

Report run_console(Session& session, Job& job, bool is_silent) {
  if (is_terminal(Console::Input) && is_terminal(Console::Output) && !is_silent) {
    converse(session, job);
  } else {
    run_script(session, job.watch, is_silent);
  }
  const Reprieve reprieve(job.watch);
  Report report = session.report();
  report.is_told = true;
  return report;
}

}  // namespace heddle::debugger
