#include <fmt/format.h>

#include <algorithm>

#include "checker/cli/job.hpp"
#include "checker/history/files.hpp"
#include "checker/report/history.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {
namespace {

using history::format_names;
using history::type_names;

Report run(Call& call) {
  const std::optional type = history::type_named(call.flag("--type").value_or(""));
  if (!type) throw InputError(fmt::format("`--type` is needed: one of {}", fmt::join(type_names, ", ")));
  history::Request request{.type = *type, .witness = call.flag("--witness").has_value()};
  if (const std::optional format = call.flag("--format")) {
    request.format =
        static_cast<history::Format>(std::ranges::find(format_names, *format) - format_names.begin());
  }
  call.shows_progress = false;  // It counts the states of a model.
  Job job(call, Settings(call));
  request.jobs = static_cast<int>(job.jobs);
  const std::vector<HistoryResult> results = history::check_files(call.operands, request, job.watch);
  const Circumstances circumstances = job.finish({});
  const bool wants_json = call.flag("--json").has_value();
  Report report = report_of(results, circumstances, wants_json);
  if (call.flag("--html")) {
    report.page = page_of(results, circumstances);
    if (wants_json) report.text = report_of(results, circumstances, false).text;
  }
  return report;
}

}  // namespace

Command history_command() {
  const Flags own{{"--type",
                   "TYPE",
                   "The kind of object that was recorded (required)",
                   {type_names.begin(), type_names.end()}},
                  {"--format",
                   "FORMAT",
                   "The format (default: judged by the first characters)",
                   {format_names.begin(), format_names.end()}},
                  {"--witness", "", "Print a legal order for an accepted history"}};
  return {.name = "history",
          .summary = "Decide whether recorded histories are linearizable; - is standard input",
          .example = "heddle history run.jsonl --type queue",
          .operand = "FILE...",
          .flags = own + job_flags(),
          .run = run};
}

}  // namespace heddle::cli
