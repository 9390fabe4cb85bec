#include "checker/analysis/traces/granularity.hpp"
#include "checker/report/granularity_report.hpp"
#include "checker/tools/cli/model.hpp"
#include "checker/tools/cli/outcomes.hpp"
#include "checker/tools/cli/verify.hpp"

namespace heddle::cli {
namespace {

Report run_granularity(Call& call) {
  ModelJob job(call, {{"granularity", "access"}});
  const GranularityResult result = traces::compare_granularities(
      job.inquiry(), outcome_variables(call, job.model.program),
      [](const Inquiry& inquiry, const std::vector<Index>& variables) { return verify(inquiry, variables); });
  return job.report(overall_result(result),
                    [&](const Circumstances& run) { return granularity_report(result, run); });
}

}  // namespace

Command granularity_command() {
  Flags flags = outcome_flags() + model_flags() + search_flags();
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "--granularity"; });
  return {.name = "granularity",
          .summary = "Compare a model's races and outcomes at access and at word granularity",
          .example = "heddle granularity models/brookes/two-writes.hed --word-bits 1",
          .operand = "MODEL",
          .flags = std::move(flags),
          .run = run_granularity};
}

}  // namespace heddle::cli
