#include "checker/tools/cli/command.hpp"
#include "checker/tools/debugger/console.hpp"

namespace heddle::cli {
namespace {

Flags saved_result_flags(Request& request) {
  return {{"--violation", "N", "Which of those that `--keep-going` has saved (default: 1)",
           [&](const OptionText& given) { request.violation = given.count(1); }}};
}

Report run_replay(Call& call) {
  const Request& request = call.request;
  const SavedResult saved = read_saved_result(call.job, request.operands.back(), request.violation);
  const Model model = call.load(request.operands.front(), request.model, saved);
  Replayed replayed;
  Report report;
  const std::optional stopped = until_stopped([&] {
    replayed = replay(call.job, model, saved);
    call.job.within_memory(
        [&] { report = report_of(replayed, circumstances_of(call.job, model, call.presentation()), saved); });
  });
  if (!stopped) return report;
  if (!replayed.violation) return call.report(model, Result{.stopped = stopped});
  return abridged_report_of({.violation = std::move(replayed.violation)},
                            circumstances_of(call.job, model, call.presentation()));
}

Report run_step(Call& call) {
  const Request& request = call.request;
  debugger::Session session(call.job, call.read(request.operands.front()),
                            {request.model, request.load, request.violation, call.presentation()});
  return debugger::run_console(session, call.job, request.wants_json);
}

}  // namespace

Command replay_command() {
  const auto flags = [](Request& request) {
    return saved_result_flags(request) + model_flags(request) + without(job_flags(request), {"--jobs"});
  };
  return {.name = "replay",
          .summary = "Run a saved counterexample again, in a model that may have been edited",
          .example =
              "heddle check models/lost-update.hed --json > saved.json\n  heddle replay "
              "models/lost-update.hed saved.json",

          .second_operand = "RESULT",
          .flags = flags,
          .run = run_replay};
}

Command step_command() {
  const auto flags = [](Request& request) {
    return Flags{text_flag("--load", "RESULT",
                           "Start at the end of a counterexample that was saved with `--json`",
                           request.load)} +
           saved_result_flags(request) + without(usual_flags(request), {"--reduce", "--jobs"});
  };
  return {.name = "step",
          .summary = "Choose the schedule by hand; it reads commands from standard input",
          .example = "heddle step models/lost-update.hed",
          .flags = flags,
          .run = run_step};
}

}  // namespace heddle::cli
