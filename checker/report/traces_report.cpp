#include "checker/report/traces_report.hpp"

#include <fmt/format.h>

#include <sstream>

#include "checker/result/wording.hpp"
#include "frontend/base/text.hpp"

namespace heddle {
namespace {

std::string grouped(std::string digits) {
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string trace_list_text(const TraceList& list) {
  std::string text = fmt::format("\n  {} trace{}", grouped(list.count), list.count == "1" ? "" : "s");
  if (list.goes_on) text += " of up to " + counted(list.max_length, "action");
  if (list.aborting != "0")
    text += fmt::format(", of which {} abort{}", grouped(list.aborting), list.aborting == "1" ? "s" : "");
  text += list.traces.empty() ? "\n" : ":\n";
  for (const std::string& trace : list.traces)
    text += fmt::format("    {}\n", trace.empty() ? "(no action)" : printable(trace));
  if (list.left_out != "0")
    text += fmt::format("  {} left out; `--limit` shows more\n", grouped(list.left_out));
  if (list.is_endless) {
    text += "  there are more: the program has a loop, and so infinite traces\n";
  } else if (list.goes_on) {
    text += "  there may be more: some executions are longer, and `--max-length` follows them further\n";
  }
  return text;
}

}  // namespace

Report traces_report(const TracesResult& result, const Circumstances& run) {
  Report report = report_of(result, run);
  if (!result.list) return report;
  const TraceList& list = *result.list;
  report.text = findings_text(result, run);
  // A list that is cut off still says something, which a search that is stopped does not.
  if (result.stopped) {
    report.text =
        fmt::format("{}  {}: {}{}", run.style.banner(result.verdict()), printable(run.file),
                    stop_text(*result.stopped, run.limits), report.text.substr(report.text.find('\n')));
  }
  report.text += trace_list_text(list) + effort_text(result, run);
  const std::string text = trace_list_text(list);
  Panel& panel = report.page.panels.emplace_back(Panel{.title = "Traces"});
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) (line.starts_with("    ") ? panel.code : panel.list).push_back(on_one_line(line));
  }
  report.json.update({{"complete", list.is_complete()},
                      {"count", list.count},
                      {"aborting", list.aborting},
                      {"left_out", list.left_out},
                      {"longer", list.goes_on},
                      {"infinite", list.is_endless},
                      {"traces", list.traces}});
  return report;
}

Report equality_report(const EqualityResult& result, const Circumstances& run) {
  Report report = report_of(result, run);
  if (!result.stopped) report.json["same"] = !result.difference;
  if (const std::optional<TraceDifference>& difference = result.difference) {
    report.json["difference"] = {
        {"trace", difference->trace}, {"only_in", difference->only_in}, {"infinite", difference->is_prefix}};
  }
  return report;
}

}  // namespace heddle
