#include "checker/analysis/serial/isolation.hpp"
#include "checker/analysis/serial/variants.hpp"
#include "checker/report/isolation_report.hpp"
#include "checker/tools/cli/model.hpp"
#include "checker/tools/cli/verify.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {
namespace {

Report run_isolation(Call& call) {
  ModelJob job(call);
  if (!variants::has_instruction(job.model.program, ir::Op::Begin))
    throw InputError("the model has no transaction, so there are no forms to compare");
  const std::vector levels =
      compare_isolation(job.inquiry(), [](const Inquiry& each) { return verify(each); });
  return job.report(overall_result(levels), [&](const Circumstances& run) { return report_of(levels, run); });
}

}  // namespace

Command isolation_command() {
  return {.name = "isolation",
          .summary = "Run check and serial with every transaction at each of the four forms",
          .example = "heddle isolation models/transactions/hermitage-p4-lost-update.hed",
          .operand = "MODEL",
          .flags = model_flags() + search_flags(),
          .run = run_isolation};
}

}  // namespace heddle::cli
