#include <fmt/format.h>

#include "checker/report/parts.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/text.hpp"

namespace heddle {
namespace {

bool races_across_lines(const Violation& violation) {
  return violation.kind == Kind::Race && !violation.parties.empty() &&
         violation.parties.front().line != violation.parties.back().line;
}

/// The place of a race is its first line, which two races can share.
Violation with_other_line(Violation violation) {
  if (races_across_lines(violation))
    violation.message += fmt::format(" on line {}", violation.parties.back().line);
  return violation;
}

std::string lines_of(const Violation& violation) {
  if (races_across_lines(violation))
    return fmt::format("lines {} and {}", violation.parties.front().line, violation.parties.back().line);
  return violation.place.line == 0 ? "" : fmt::format("line {}", violation.place.line);
}

Report violations_report(const Violations& found, const Circumstances& run) {
  Result summary{.violation = found.all.front(), .effort = found.effort, .notes = found.notes};
  if (found.stopped)
    summary.notes.push_back(stop_text(*found.stopped, run.limits) + ", so there may be more");
  Report report = report_without_text(summary, run);
  report.page.exhibits.clear();
  report.json["complete"] = !found.stopped;
  std::vector<std::vector<std::string>> rows;
  for (const Violation& violation : found.all) {
    const Result one{.violation = violation};
    report.text += violation_text(with_other_line(violation), run) + "\n";
    Json& json = report.json["violations"].emplace_back(json_of(one, run));
    for (const char* const key : {"verdict", "notes", "states", "transitions"}) json.erase(key);
    const std::string lines = lines_of(violation);
    rows.push_back({std::to_string(rows.size() + 1), violation.subject, lines});
    report.page.exhibits.push_back(
        {fmt::format("{}. {}{}{}", rows.size(), violation.subject, lines.empty() ? "" : ", ", lines),
         violation});
  }
  const std::string count =
      fmt::format("{}{}", found.stopped ? "at least " : "", counted(found.all.size(), "distinct violation"));
  report.page.headline = fmt::format("{}: {}", on_one_line(printable(run.file)), count);
  report.text += fmt::format("{}:\n{}", count, table(rows));
  if (!summary.notes.empty()) report.text += "\n";
  for (const std::string& note : summary.notes) report.text += fmt::format("  note    {}\n", printable(note));
  report.text += effort_text({.effort = found.effort}, run);
  return report;
}

Report single_report(const Result& result, const Circumstances& run) {
  if (!result.stopped || result.frontier.depth == 0) return report_of(result, run);
  Result advised = result;
  advised.notes.emplace_back("to hunt for a violation all the same, try `--random` or `--preemptions 2`");
  return report_of(advised, run);
}

}  // namespace

Report report_of(const VerifyResult& result, const Circumstances& run) {
  Report report = result.violations ? violations_report(*result.violations, run) : single_report(result, run);
  if (result.statistics) add_statistics(*result.statistics, report);
  return report;
}

}  // namespace heddle
