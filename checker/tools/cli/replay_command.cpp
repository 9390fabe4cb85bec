#include "checker/replay/follow.hpp"
#include "checker/report/replay_report.hpp"
#include "checker/tools/cli/model.hpp"
#include "checker/tools/cli/saved_model.hpp"

namespace heddle::cli {
namespace {

Report run_replay(Call& call) {
  const SavedResult saved = adopt_saved_result(call, call.operands.back());
  ModelJob job(call);
  const ir::Program program = variant_for(job.model.program, saved);
  Replayed replayed;
  const std::optional stopped =
      until_stopped([&] { replayed = follow(program, *job.model.source, saved, job.inquiry().watch); });
  if (stopped) return job.report({.stopped = stopped});
  // A replay that meets no violation has proved nothing, also where its report has to be cut short.
  const Result gist =
      replayed.violation ? Result{.violation = replayed.violation} : Result{.stopped = Stopped(Stop::Memory)};
  return job.report(gist, [&](const Circumstances& run) { return report_of(replayed, saved, run); });
}

}  // namespace

Command replay_command() {
  Flags flags = saved_result_flags() + model_flags() + job_flags();
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "--jobs"; });
  return {.name = "replay",
          .summary = "Run a saved counterexample again, in a model that may have been edited",
          .example =
              "heddle check models/lost-update.hed --json > saved.json\n  heddle replay "
              "models/lost-update.hed saved.json",
          .operand = "MODEL",
          .flags = std::move(flags),
          .run = run_replay,
          .second_operand = "RESULT"};
}

}  // namespace heddle::cli
