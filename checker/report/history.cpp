#include "checker/report/history.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/result/wording.hpp"
#include "frontend/base/text.hpp"

namespace heddle {
namespace {

std::string file_name(const HistoryResult& result) {
  return result.file == "-" ? "standard input" : printable(result.file);
}

std::string figures(const HistoryResult& result) {
  return fmt::format("{}{}, {:.3f} s", counted(result.operations, "operation"),
                     result.pending == 0 ? "" : fmt::format(" ({} pending)", result.pending), result.seconds);
}

std::string violation_text(const HistoryResult& result) {
  constexpr std::size_t most_drawn = 40;
  std::string text = fmt::format("{} is not a linearizable {}\n  {}: {}\n\n", file_name(result), result.type,
                                 result.pattern, result.message);
  const std::span<const Bar> drawn = std::span(result.core).last(std::min(result.core.size(), most_drawn));
  if (drawn.size() < result.core.size()) {
    text += fmt::format("  ({} left out; --json lists all)\n",
                        counted(result.core.size() - drawn.size(), "earlier operation"));
  }
  text += draw_timeline(drawn) + "\n";
  if (result.line != 0) text += fmt::format("  no order gets past the return of line {}\n", result.line);
  return text + fmt::format("  {}\n", figures(result));
}

std::string success_text(const HistoryResult& result) {
  std::string text =
      fmt::format("{} is a linearizable {}: {}\n", file_name(result), result.type, figures(result));
  if (!result.witness) return text;
  for (const Bar& bar : *result.witness) {
    text +=
        fmt::format("  line {:<7} {:<4} {}{}\n", bar.line, bar.who, bar.what, bar.ret ? "" : "  (pending)");
  }
  return text;
}

std::string to_text(const HistoryResult& result, const Circumstances& run) {
  const std::string banner = run.style.banner(result.verdict) + "  ";
  switch (result.verdict) {
    case Verdict::Verified: return banner + success_text(result);
    case Verdict::Violated: return banner + violation_text(result);
    case Verdict::Incomplete:
      return fmt::format("{}{}: {}; nothing is proved\n", banner, file_name(result),
                         stop_text(Stopped(result.stop), run.limits));
    case Verdict::Error: break;
  }
  return fmt::format("{}{}: error: {}\n", file_name(result),
                     result.line == 0 ? "" : fmt::format(":{}", result.line), result.message);
}

std::string totals(std::span<const HistoryResult> results) {
  std::vector<std::string> parts;
  for (const Verdict verdict : {Verdict::Verified, Verdict::Violated, Verdict::Incomplete, Verdict::Error}) {
    if (const auto count = std::ranges::count(results, verdict, &HistoryResult::verdict); count > 0) {
      parts.push_back(fmt::format("{} {}", count, verdict == Verdict::Error ? "in error" : name(verdict)));
    }
  }
  return fmt::format("\n{} files: {}\n", results.size(), fmt::join(parts, ", "));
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
  if (result.verdict == Verdict::Violated) {
    object["kind"] = name(Kind::NotLinearizable);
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
  object["pending"] = result.pending;
  object["seconds"] = result.seconds;
  return object;
}

}  // namespace

Page page_of(std::span<const HistoryResult> results, const Circumstances& run) {
  constexpr std::size_t most_bars = 500;
  Page page;
  if (results.size() > 1) page.headline = on_one_line(totals(results));
  for (const HistoryResult& result : results) {
    Panel& panel = page.panels.emplace_back(
        Panel{.title = fmt::format("{}: {}", file_name(result), name(result.verdict))});
    if (result.verdict == Verdict::Error || result.verdict == Verdict::Incomplete) {
      panel.list = {result.verdict == Verdict::Error ? result.message
                                                     : stop_text(Stopped(result.stop), run.limits)};
      continue;
    }
    if (result.verdict == Verdict::Violated)
      panel.list = {fmt::format("{}: {}", result.pattern, result.message)};
    if (result.line != 0)
      panel.list.push_back(fmt::format("no order gets past the return of line {}", result.line));
    if (result.witness) panel.list.emplace_back("the operations take effect from top to bottom");
    const std::span<const Bar> all = result.witness ? *result.witness : result.core;
    const std::span<const Bar> drawn = all.last(std::min(all.size(), most_bars));
    panel.timeline.assign(drawn.begin(), drawn.end());
    if (drawn.size() < all.size())
      panel.list.push_back(counted(all.size() - drawn.size(), "earlier operation") + " left out");
    panel.list.push_back(figures(result));
  }
  return page;
}

Report report_of(std::span<const HistoryResult> results, const Circumstances& run, bool wants_json) {
  Report report{.verdict = worst(results)};
  if (!wants_json) {
    for (const HistoryResult& result : results) report.text += to_text(result, run);
    if (results.size() > 1) report.text += totals(results);
  } else if (results.size() == 1) {
    report.json = to_json(results.front(), run.limits);
  } else {
    report.json["verdict"] = name(report.verdict);
    if (report.verdict == Verdict::Violated) report.json["kind"] = name(Kind::NotLinearizable);
    for (const HistoryResult& result : results) report.json["files"].push_back(to_json(result, run.limits));
  }
  return report;
}

}  // namespace heddle
