#include "checker/analysis/domain/prover.hpp"
#include "checker/analysis/liveness/lasso.hpp"
#include "checker/analysis/safety/statistics.hpp"
#include "checker/report/statistics_report.hpp"
#include "checker/tools/cli/keep_going.hpp"
#include "checker/tools/cli/model.hpp"
#include "checker/tools/cli/verify.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {
namespace {

Result verify_in(Domain domain, const Inquiry& inquiry) {
  return Prover(domain, [](const Inquiry& each) { return verify(each); }).check(inquiry).back().result;
}

/// Checks all but the `ltl` properties of other names.
Result verify_one_ltl(Domain domain, const Inquiry& inquiry, const std::string& wanted) {
  ir::Program program = inquiry.program;
  std::vector<std::string> others;
  std::erase_if(program.temporal_properties, [&](const ir::TemporalProperty& property) {
    const std::string name = name_of(property, inquiry.source);
    if (name != wanted) others.push_back(name);
    return name != wanted;
  });
  if (program.temporal_properties.empty())
    throw InputError("the model has no `ltl` property `" + printable(wanted) + "`" +
                     did_you_mean(wanted, others));
  Result result = verify_in(domain, inquiry.of(program));
  if (result.verdict() != Verdict::Verified) return result;
  for (const std::string& name : others) {
    result.notes.push_back("ltl `" + name + "` was not checked");
    result.unchecked.push_back("ltl `" + name + "`");
  }
  return result;
}

Report run_check(Call& call) {
  ModelJob job(call);
  const std::optional ltl = call.flag("--ltl");
  const Domain domain = domain_of(call, Domain::Concrete);
  Result result = ltl ? verify_one_ltl(domain, job.inquiry(), *ltl) : verify_in(domain, job.inquiry());
  std::optional<Statistics> statistics;
  if (call.flag("--stats") && !result.stopped &&
      until_stopped([&] { statistics = gather_statistics(job.inquiry()); })) {
    result.notes.emplace_back("a limit was reached before the statistics were complete");
  }
  std::optional<Violations> all;
  if (call.flag("--keep-going") && result.violation) all = keep_going(job.inquiry(), result, ltl);
  Report report = job.report(
      result, [&](const Circumstances& run) { return all ? report_of(*all, run) : report_of(result, run); });
  if (statistics) {
    report.text += statistics_text(*statistics);
    report.page.panels.push_back({.title = "Statistics", .code = {statistics_text(*statistics)}});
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
                   Flags{domain_flag(Domain::Concrete),
                         {"--ltl", "NAME", "Of the `ltl` properties, check only this one"},
                         {"--stats", "", "Show what each reduction does, and what is shared"},
                         {"--keep-going", "", "Report every distinct violation, not only the first"}},
          .run = run_check};
}

}  // namespace heddle::cli
