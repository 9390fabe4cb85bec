#include <fmt/format.h>

#include <algorithm>

#include "checker/history/files.hpp"
#include "checker/report/history.hpp"
#include "checker/tools/cli/job.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {
namespace {

using history::format_names;
using history::keyed_names;
using history::type_names;

/// The value of a flag whose choices are the names of an enumeration.
template <class Enumeration>
std::optional<Enumeration> choice(const Call& call, const std::string& flag,
                                  std::span<const std::string_view> names) {
  const std::optional word = call.flag(flag);
  if (!word) return std::nullopt;
  return static_cast<Enumeration>(std::ranges::find(names, *word) - names.begin());
}

Report run(Call& call) {
  const std::optional type = history::type_named(call.flag("--type").value_or(""));
  if (!type) throw InputError(fmt::format("`--type` is needed: one of {}", fmt::join(type_names, ", ")));
  history::Request request{
      .reading = {.type = *type,
                  .format = choice<history::Format>(call, "--format", format_names),
                  .keyed =
                      choice<history::Keyed>(call, "--keyed", keyed_names).value_or(history::Keyed::Auto),
                  .initial = call.flag("--initial")},
      .witness = call.flag("--witness").has_value()};
  call.shows_progress = false;  // It counts the states of a model.
  Job job(call, Settings(call));
  request.jobs = job.jobs;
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
                  {"--keyed",
                   "WHEN",
                   "Whether each value is [key value] (default: auto)",
                   {keyed_names.begin(), keyed_names.end()}},
                  {"--initial", "VALUE", "What a register, a kv's string or a counter starts with"},
                  {"--witness", "", "Print a legal order for an accepted history"}};
  return {.name = "history",
          .summary = "Decide whether recorded histories are linearizable; - is standard input",
          .example = "heddle history run.jsonl --type queue",
          .operand = "FILE...",
          .flags = own + job_flags(),
          .run = run};
}

}  // namespace heddle::cli
