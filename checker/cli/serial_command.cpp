#include "checker/cli/model.hpp"
#include "checker/cli/verify.hpp"
#include "checker/serial/variants.hpp"

namespace heddle::cli {
namespace {

Report run_serial(Call& call) {
  ModelJob job(call);
  const ir::Program program = variants::serial(job.model.program);
  Result result = verify(job.inquiry().of(program));
  if (!variants::has_instruction(program, ir::Op::Begin))
    result.notes.emplace_back("the model has no transaction");
  return report_of(result, job.finish());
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
