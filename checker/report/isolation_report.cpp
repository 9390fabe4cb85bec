#include "checker/report/isolation_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/result/wording.hpp"
#include "frontend/base/text.hpp"

namespace heddle {
namespace {

std::string anomaly_of(const IsolationLevel& level) {
  if (level.is_serializable != false || !level.serial.violation) return "";
  return level.serial.violation->anomaly.empty() ? "dependency cycle" : level.serial.violation->anomaly;
}

std::vector<std::string> row_of(const IsolationLevel& level) {
  std::string properties = level.check.stopped ? "unknown" : "hold";
  if (const std::optional<Violation>& violation = level.check.violation)
    properties = "fail: " + violation->subject;
  const char* const serializable = !level.is_serializable ? "unknown" : *level.is_serializable ? "yes" : "no";
  return {level.form, properties, serializable, anomaly_of(level)};
}

/// `!WAR` and `snapshot` each allow something that the other does not, so both may be the weakest.
template <class IsGood>
std::string weakest(std::span<const IsolationLevel> levels, IsGood is_good) {
  if (is_good(levels.back())) return levels.back().form;
  std::vector<std::string> forms;
  for (const IsolationLevel& level : levels.subspan(1)) {
    if (is_good(level)) forms.push_back(level.form);
  }
  if (!forms.empty()) return listed(forms, "or");
  return is_good(levels.front()) ? levels.front().form : "none";
}

/// The table, and each form's counterexamples.
Page page_of_levels(std::span<const IsolationLevel> levels,
                    const std::vector<std::vector<std::string>>& rows) {
  Page page{.panels = {{.title = "Forms of transaction", .table = rows}}};
  for (const IsolationLevel& level : levels) {
    if (const std::optional<Violation>& violation = level.check.violation)
      page.exhibits.push_back({level.form + ": " + violation->subject, *violation, {}, level.form});
    if (const std::optional<Violation>& violation = level.serial.violation;
        violation && level.is_serializable == false)
      page.exhibits.push_back({level.form + ": " + anomaly_of(level), *violation, {}, level.form});
  }
  return page;
}

}  // namespace

Result overall_result(std::span<const IsolationLevel> levels) {
  Result all;
  for (const IsolationLevel& level : levels) {
    for (const Result* const result : {&level.check, &level.serial}) {
      all.effort.states += result->effort.states;
      all.effort.transitions += result->effort.transitions;
      if (!all.violation) all.violation = result->violation;
      if (!all.stopped) all.stopped = result->stopped;
    }
  }
  return all;
}

Report report_of(std::span<const IsolationLevel> levels, const Circumstances& run) {
  Result all = overall_result(levels);
  Report report = report_of(all, run);
  std::vector<std::vector<std::string>> rows{{"form", "properties", "serializable", "anomaly"}};
  for (const IsolationLevel& level : levels) {
    rows.push_back(row_of(level));
    Json& entry = report.json["levels"][level.form];
    entry = {{"check", json_of(level.check, run)},
             {"serial", json_of(level.serial, run)},
             {"serializable", level.is_serializable ? Json(*level.is_serializable) : Json()}};
    if (const std::string anomaly = anomaly_of(level); !anomaly.empty()) entry["anomaly"] = anomaly;
    for (Json* const saved : {&report.json, &entry["check"], &entry["serial"]}) {
      const bool has_failed = level.check.violation || level.serial.violation;
      if (has_failed && saved->contains("schedule")) (*saved)["schedule"].emplace("form", level.form);
    }
  }
  report.page = page_of_levels(levels, rows);
  const auto holds = [](const IsolationLevel& level) { return level.check.verdict() == Verdict::Verified; };
  const auto is_serial = [](const IsolationLevel& level) { return level.is_serializable == true; };
  report.text = fmt::format(
      "{}  {}: {}\n\n{}\n  the weakest form at which the properties hold: {}\n"
      "  the weakest form that is serializable: {}\n",
      run.style.banner(report.verdict), printable(run.file),
      all.violation ? "not every form of transaction is safe"
      : all.stopped ? "nothing is proved where the table says unknown"
                    : "every form of transaction is safe" + unchecked_text(all, run),
      table(rows), weakest(levels, holds), weakest(levels, is_serial));
  if (all.stopped)
    report.text += fmt::format("  in some searches {}\n", printable(stop_text(*all.stopped, run.limits)));
  all.violation.reset();
  report.text += effort_text(all, run);
  return report;
}

}  // namespace heddle
