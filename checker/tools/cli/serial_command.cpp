#include "checker/analysis/serial/serializability.hpp"
#include "checker/tools/cli/model.hpp"
#include "checker/tools/cli/verify.hpp"

namespace heddle::cli {
namespace {

Report run_serial(Call& call) {
  ModelJob job(call);
  const SerialResult result =
      check_serializability(job.inquiry(), [](const Inquiry& each) { return verify(each); });
  Report report = job.report(result);
  if (result.has_real_cycle) report.json["real_cycle"] = *result.has_real_cycle;
  return report;
}

}  // namespace

Command serial_command() {
  return {.name = "serial",
          .summary = "As check, and check that the transactions are serializable",
          .example = "heddle serial models/transactions/hermitage-g2-item-write-skew.hed -D FORM=2",
          .operand = "MODEL",
          .flags = model_flags() + search_flags(),
          .run = run_serial};
}

}  // namespace heddle::cli
