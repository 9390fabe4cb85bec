#include <fmt/format.h>

#include "checker/report/parts.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/text.hpp"

namespace heddle {
namespace {

std::string grouped(std::string digits) {
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

/// How many there are, and then what the list leaves out.
std::vector<std::string> remarks_on(const TraceList& list) {
  std::string count = fmt::format("{} trace{}", grouped(list.count), list.count == "1" ? "" : "s");
  if (list.goes_on) count += " of up to " + counted(list.max_length, "action");
  if (list.aborting != "0")
    count += fmt::format(", of which {} abort{}", grouped(list.aborting), list.aborting == "1" ? "s" : "");
  std::vector<std::string> remarks{count + (list.traces.empty() ? "" : ":")};
  if (list.left_out != "0") remarks.push_back(grouped(list.left_out) + " left out; `--limit` shows more");
  const char* const more = list.count == "0" ? "some" : "more";
  if (list.is_endless) {
    remarks.push_back(fmt::format("{}the program has a loop, and so infinite traces",
                                  list.count == "0" ? "" : "there are more: "));
  } else if (list.goes_on) {
    remarks.push_back(fmt::format(
        "there may be {}: some executions are longer, and `--max-length` follows them further", more));
  }
  return remarks;
}

}  // namespace

Report report_of(const TracesResult& result, const Circumstances& run) {
  if (!result.list) return report_of(static_cast<const Result&>(result), run);
  const TraceList& list = *result.list;
  Report report = report_without_text(result, run);
  // A list that is cut off still says something, which a search that is stopped does not.
  report.add_headline(result.stopped ? fmt::format("{}: {}", printable(run.file), report.message)
                                     : headline_text(result, run),
                      run.style);
  Panel& panel = report.page.panels.emplace_back(Panel{.title = "Traces", .list = remarks_on(list)});
  report.text += fmt::format("{}\n  {}\n", details_text(result, run), panel.list.front());
  for (const std::string& trace : list.traces)
    report.text +=
        fmt::format("    {}\n", panel.code.emplace_back(trace.empty() ? "(no action)" : printable(trace)));
  for (const std::string& remark : std::span(panel.list).subspan(1))
    report.text += fmt::format("  {}\n", remark);
  report.text += effort_text(result, run);
  report.list = list.traces;
  report.is_list_cut = !list.is_complete();
  report.json.update({{"complete", list.is_complete()},
                      {"count", list.count},
                      {"aborting", list.aborting},
                      {"left_out", list.left_out},
                      {"longer", list.goes_on},
                      {"infinite", list.is_endless},
                      {"traces", list.traces}});
  return report;
}

Report report_of(const EqualityResult& result, const Circumstances& run) {
  Report report = report_of(static_cast<const Result&>(result), run);
  if (!result.stopped) report.json["same"] = !result.difference;
  if (const std::optional<TraceDifference>& difference = result.difference) {
    report.json["difference"] = {
        {"trace", difference->trace}, {"only_in", difference->only_in}, {"infinite", difference->is_prefix}};
  }
  return report;
}

}  // namespace heddle
