#include "checker/cli/model.hpp"
#include "checker/cli/output_file.hpp"
#include "checker/cli/verify.hpp"
#include "checker/report/repair_report.hpp"
#include "checker/synthesis/synthesise.hpp"

namespace heddle::cli {
namespace {

Report run_fix(Call& call) {
  const std::optional output = call.flag("-o");
  if (output) require_writable(*output);
  ModelJob job(call);
  Synthesis found = synthesise(job.inquiry(),
                               {.compile = compile_options(call),
                                .domain = domain_of(call, Domain::Auto),
                                .lists_all = call.flag("--all").has_value(),
                                .rechecks_text = output.has_value()},
                               [](const Inquiry& each) { return verify(each); });
  const Circumstances run = job.finish();
  if (output && found.result.verdict() == Verdict::Verified) {
    write_whole(*output, found.repairs.front().text);
    found.result.notes.push_back(
        (found.repairs.size() > 1 ? "the first repair is in " : "the result is in ") + *output);
  } else if (output) {
    found.result.notes.push_back(*output + " was not written");
  }
  return report_of(found, run, call.flag("--explain").has_value());
}

}  // namespace

Command fix_command() {
  return {.name = "fix",
          .summary = "Find the least atomic sections that make a model correct",
          .example = "heddle fix models/fix/three-threads.hed --all --explain",
          .operand = "MODEL",
          .flags = Flags{{"--all", "", "List every minimal repair, not only the best"},
                         {"--explain", "", "Show each failing run, and what was learnt from it"},
                         {"-o", "FILE", "Write the model with the best repair"},
                         domain_flag(Domain::Auto)} +
                   model_flags() + search_flags(),
          .run = run_fix};
}

}  // namespace heddle::cli
