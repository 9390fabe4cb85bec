#include "checker/cli/model.hpp"
#include "checker/cli/verify.hpp"
#include "checker/report/statistics_report.hpp"
#include "checker/safety/statistics.hpp"

namespace heddle::cli {
namespace {

Report run_check(Call& call) {
  ModelJob job(call);
  Result result = verify(job.inquiry());
  std::optional<Statistics> statistics;
  if (call.flag("--stats") && !result.stopped &&
      until_stopped([&] { statistics = gather_statistics(job.inquiry()); })) {
    result.notes.emplace_back("a limit was reached before the statistics were complete");
  }
  Report report = report_of(result, job.finish());
  if (statistics) {
    report.text += statistics_text(*statistics);
    report.json["stats"] = json_of(*statistics);
  }
  return report;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Explore every interleaving of a model, and check all its properties",
          .example = "heddle check models/dining-philosophers.hed -D N=5",
          .operand = "MODEL",
          .flags = model_flags() + search_flags() +
                   Flags{{"--stats", "", "Show what each reduction does, and what is shared"}},
          .run = run_check};
}

}  // namespace heddle::cli
