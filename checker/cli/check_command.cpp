#include "checker/cli/model.hpp"
#include "checker/cli/verify.hpp"

namespace heddle::cli {
namespace {

Report run(Call& call) {
  ModelJob job(call);
  const Result result = verify(job.inquiry());
  return report_of(result, job.finish());
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Explore every interleaving of a model, and check all its properties",
          .example = "heddle check models/dining-philosophers.hed -D N=5",
          .operand = "MODEL",
          .flags = model_flags() + search_flags(),
          .run = run};
}

}  // namespace heddle::cli
