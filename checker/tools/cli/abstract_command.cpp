#include "checker/analysis/serial/abstract_source.hpp"
#include "checker/analysis/serial/abstraction.hpp"
#include "checker/tools/cli/model.hpp"
#include "checker/tools/cli/verify.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {
namespace {

Report run_abstract(Call& call) {
  ModelJob job(call);
  if (call.flag("--show")) {
    const std::string text = abstract_source(*job.model.source, compile_options(call));
    return {Verdict::Verified,
            printable_lines(text),
            {{"verdict", unchecked_verdict}, {"program", text}},
            {.headline = "NOT CHECKED  the abstract program",
             .panels = {{.title = "The abstract program", .code = {printable_lines(text)}}}}};
  }
  const AbstractResult result =
      check_abstraction(job.inquiry(), [](const Inquiry& each) { return verify(each); });
  Report report = job.report(result);
  if (result.spurious) report.json["spurious"] = *result.spurious;
  return report;
}

}  // namespace

Command abstract_command() {
  return {.name = "abstract",
          .summary = "Check an abstraction of relaxed reads, with each transaction as one action",
          .example = "heddle abstract models/transactions/string-buffer-pool.hed -D SIZE=32",
          .operand = "MODEL",
          .flags = Flags{{"--show", "", "Print the abstract program, and check nothing"}} + model_flags() +
                   search_flags(),
          .run = run_abstract};
}

}  // namespace heddle::cli
