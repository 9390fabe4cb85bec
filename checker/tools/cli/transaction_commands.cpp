#include "checker/tools/cli/command.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {
namespace {

Report show_abstract_program(const Model& model) {
  Report report = listing_report("program", model.abstract_text());
  report.text = printable_lines(report.text);
  report.page = {.banner = "NOT CHECKED",
                 .headline = "the abstract program",
                 .panels = {{.title = "The abstract program", .code = {report.text}}}};
  return report;
}

}  // namespace

Command serial_command() {
  const auto run = [](Call& call) {
    const Model model = call.load();
    return call.report(model, check_serializability(call.job, model));
  };
  return {.name = "serial",
          .summary = "As check, and check that the transactions are serializable",
          .example = "heddle serial models/transactions/hermitage-g2-item-write-skew.hed -D FORM=2",
          .run = run};
}

Command abstract_command() {
  const auto flags = [](Request& request) {
    return Flags{switch_flag("--show", "Print the abstract program, and check nothing",
                             request.shows_program)} +
           usual_flags(request);
  };
  const auto run = [](Call& call) {
    const Model model = call.load();
    if (call.request.shows_program) return show_abstract_program(model);
    return call.report(model, check_abstraction(call.job, model));
  };
  return {.name = "abstract",
          .summary = "Check an abstraction of relaxed reads, with each transaction as one action",
          .example = "heddle abstract models/transactions/string-buffer-pool.hed -D SIZE=32",
          .flags = flags,
          .run = run};
}

Command isolation_command() {
  const auto run = [](Call& call) {
    const Model model = call.load();
    return call.report(model, compare_isolation(call.job, model));
  };
  return {.name = "isolation",
          .summary = "Run check and serial with every transaction at each of the four forms",
          .example = "heddle isolation models/transactions/hermitage-p4-lost-update.hed",
          .run = run};
}

}  // namespace heddle::cli
