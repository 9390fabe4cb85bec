#include <fmt/format.h>

#include <algorithm>

#include "checker/report/parts.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/text.hpp"

namespace heddle {
namespace {

std::string file_name(const HistoryResult& result) {
  return result.file == "-" ? "standard input" : printable(result.file);
}

std::string figures(const HistoryResult& result) {
  const std::size_t pending = result.tally.pending;
  return fmt::format("{}{}, {:.3f} s", counted(result.operations, "operation"),
                     pending == 0 ? "" : fmt::format(" ({} pending)", pending), result.seconds);
}

/// What became of the events and the lines of a file. Empty for a file of whole operations.
std::string tally_text(const HistoryTally& tally) {
  if (tally.events == 0) return {};
  std::string text = fmt::format("read {}, skipped {}", counted(tally.events, "event"),
                                 counted(tally.skipped_lines, "line"));
  std::vector<std::string> unused;
  if (tally.failed > 0) unused.push_back(counted(tally.failed, "failed operation"));
  if (tally.other_events > 0) unused.push_back(counted(tally.other_events, "event") + " of no client");
  return unused.empty() ? text : fmt::format("{}; left out {}", text, fmt::join(unused, " and "));
}

std::string indented_line(const std::string& text) { return text.empty() ? "" : "  " + text + "\n"; }

std::string closing_text(const HistoryResult& result) {
  return indented_line(result.hint) + indented_line(tally_text(result.tally)) +
         indented_line(figures(result));
}

/// The last bars; or earlier ones, if the operation that cannot be placed would not be among them.
std::span<const Bar> excerpt_of(std::span<const Bar> bars, std::size_t most) {
  if (bars.size() <= most) return bars;
  const auto stuck =
      static_cast<std::size_t>(std::ranges::find(bars, Bar::Role::Stuck, &Bar::role) - bars.begin());
  return bars.subspan(std::min(stuck, bars.size() - most), most);
}

std::string refutation_text(const HistoryResult& result) {
  constexpr std::size_t most_drawn = 40;
  std::string text = fmt::format("  {}: {}\n\n", result.pattern, result.message);
  const std::span<const Bar> drawn = excerpt_of(result.core, most_drawn);
  if (drawn.size() < result.core.size()) {
    text += fmt::format("  ({} left out; --json lists all)\n",
                        counted(result.core.size() - drawn.size(), "other operation"));
  }
  text += draw_timeline(drawn) + "\n";
  if (result.line != 0) text += fmt::format("  no order gets past the return of line {}\n", result.line);
  return text + closing_text(result);
}

std::string success_text(const HistoryResult& result) {
  std::string text = indented_line(tally_text(result.tally));
  if (!result.witness) return text;
  for (const Bar& bar : *result.witness) {
    text +=
        fmt::format("  line {:<7} {:<4} {}{}\n", bar.line, bar.who, bar.what, bar.ret ? "" : "  (pending)");
  }
  return text;
}

void add_text(const HistoryResult& result, const Circumstances& run, Report& report) {
  const std::string file = file_name(result);
  report.verdict = result.verdict;
  if (result.verdict == Verdict::Error) {
    report.page.headline = fmt::format(
        "{}{}: error: {}", file, result.line == 0 ? "" : fmt::format(":{}", result.line), result.message);
    report.text += report.page.headline + "\n";
  } else if (result.verdict == Verdict::Incomplete) {
    report.add_headline(
        fmt::format("{}: {}; nothing is proved", file, stop_text(Stopped(result.stop), run.limits)),
        run.style);
  } else if (result.verdict == Verdict::Verified) {
    report.add_headline(fmt::format("{} is a linearizable {}: {}", file, result.type, figures(result)),
                        run.style);
    report.text += success_text(result);
  } else if (result.kind == Kind::Vacuous) {
    report.add_headline(file + " is vacuous", run.style);
    report.text += indented_line(result.message) + closing_text(result);
  } else {
    report.add_headline(fmt::format("{} is not a linearizable {}", file, result.type), run.style);
    report.text += refutation_text(result);
  }
}

std::string totals(std::span<const HistoryResult> results) {
  std::vector<std::string> parts;
  for (const Verdict verdict : {Verdict::Verified, Verdict::Violated, Verdict::Incomplete, Verdict::Error}) {
    if (const auto count = std::ranges::count(results, verdict, &HistoryResult::verdict); count > 0) {
      parts.push_back(fmt::format("{} {}", count, verdict == Verdict::Error ? "in error" : name(verdict)));
    }
  }
  return fmt::format("{} files: {}", results.size(), fmt::join(parts, ", "));
}

Json to_json(std::span<const Bar> bars) {
  Json list = Json::array();
  for (const Bar& bar : bars) {
    list.push_back(
        {{"line", bar.line}, {"process", bar.who}, {"operation", bar.what}, {"pending", !bar.ret}});
  }
  return list;
}

Json to_json(const HistoryResult& result, const Limits& limits) {
  Json object{{"verdict", name(result.verdict)}, {"file", result.file}, {"type", result.type}};
  if (result.verdict == Verdict::Violated) object["kind"] = name(result.kind);
  if (!result.hint.empty()) object["hint"] = result.hint;
  if (!result.pattern.empty()) {
    object["pattern"] = result.pattern;
    object["core"] = to_json(result.core);
  }
  if (result.verdict == Verdict::Incomplete) {
    object["message"] = stop_text(Stopped(result.stop), limits);
  } else if (!result.message.empty()) {
    object["message"] = result.message;
  }
  if (result.line != 0) object["line"] = result.line;
  if (result.verdict == Verdict::Error) return object;
  if (result.witness) object["witness"] = to_json(*result.witness);
  object["operations"] = result.operations;
  object["pending"] = result.tally.pending;
  object["events"] = result.tally.events;
  object["other_events"] = result.tally.other_events;
  object["failed"] = result.tally.failed;
  object["skipped_lines"] = result.tally.skipped_lines;
  object["seconds"] = result.seconds;
  return object;
}

/// The bands that meet the time of the bars, cut to that time.
std::vector<Bar> bands_over(std::span<const Bar> bars, std::span<const Bar> bands) {
  constexpr std::size_t most_bands = 50;
  std::int64_t first = INT64_MAX;
  std::int64_t last = INT64_MIN;
  for (const Bar& bar : bars) {
    first = std::min(first, bar.call);
    last = std::max(last, bar.ret.value_or(bar.call));
  }
  std::vector<Bar> shown;
  for (Bar band : bands) {
    if (band.call > last || band.ret.value_or(last) < first) continue;
    band.call = std::max(band.call, first);
    if (band.ret > last) band.ret.reset();
    shown.push_back(std::move(band));
  }
  if (shown.size() > most_bands) shown.erase(shown.begin(), shown.end() - most_bands);
  return shown;
}

void add_timeline(Panel& panel, const HistoryResult& result) {
  constexpr std::size_t most_bars = 500;
  const std::span<const Bar> all = result.witness ? *result.witness : result.core;
  const std::span<const Bar> drawn = excerpt_of(all, most_bars);
  if (drawn.empty()) return;
  panel.timeline = bands_over(drawn, result.bands);
  panel.timeline.insert(panel.timeline.end(), drawn.begin(), drawn.end());
  if (result.witness) panel.list.emplace_back("the operations take effect from top to bottom");
  if (drawn.size() < result.operations) {
    panel.list.push_back(fmt::format("the timeline is an excerpt: {} of {}", drawn.size(),
                                     counted(result.operations, "operation")));
  }
}

Panel panel_of(const HistoryResult& result, const Limits& limits) {
  Panel panel{.title = fmt::format("{}: {}", file_name(result), name(result.verdict))};
  if (result.verdict == Verdict::Error || result.verdict == Verdict::Incomplete) {
    panel.list = {result.verdict == Verdict::Error ? result.message
                                                   : stop_text(Stopped(result.stop), limits)};
    return panel;
  }
  if (result.verdict == Verdict::Violated) {
    panel.list = {
        fmt::format("{}: {}", result.pattern.empty() ? name(result.kind) : result.pattern, result.message)};
  }
  if (result.line != 0)
    panel.list.push_back(fmt::format("no order gets past the return of line {}", result.line));
  add_timeline(panel, result);
  for (const std::string& text : {result.hint, tally_text(result.tally), figures(result)}) {
    if (!text.empty()) panel.list.push_back(text);
  }
  return panel;
}

/// Of several files with violations, one that is not linearizable counts before a vacuous one.
Kind worst_kind(std::span<const HistoryResult> results) {
  const bool refuted =
      std::ranges::any_of(results, [](const HistoryResult& result) { return !result.pattern.empty(); });
  return refuted ? Kind::NotLinearizable : Kind::Vacuous;
}

}  // namespace

Report report_of(std::span<const HistoryResult> results, const Circumstances& run, bool wants_json) {
  Report report;
  for (const HistoryResult& result : results) {
    if (!wants_json || run.wants_page) add_text(result, run, report);
    if (run.wants_page) report.page.panels.push_back(panel_of(result, run.limits));
  }
  report.verdict = worst(results);
  if (results.size() > 1) {
    report.page.banner.clear();
    report.page.headline = totals(results);
    report.text += "\n" + report.page.headline + "\n";
  }
  if (!wants_json) return report;
  if (results.size() == 1) {
    report.json = to_json(results.front(), run.limits);
  } else {
    report.json["verdict"] = name(report.verdict);
    if (report.verdict == Verdict::Violated) report.json["kind"] = name(worst_kind(results));
    for (const HistoryResult& result : results) report.json["files"].push_back(to_json(result, run.limits));
  }
  return report;
}

}  // namespace heddle
