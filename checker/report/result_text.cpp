#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "checker/report/parts.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/text.hpp"

namespace heddle {
namespace {

/// A longer line of source pushes its own effects to the right, and not those of all.
constexpr std::size_t widest_aligned_source = 56;
constexpr std::size_t most_source_bytes = 160;

std::string shown_source(const StoryLine& line) {
  return printable(shortened(without_comment(line.source), most_source_bytes));
}

std::string indented(const std::vector<std::string>& lines, std::string_view label = {}) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("  {}{}\n", label, printable(line));
  return text;
}

std::string headline_text(const Violation& violation, const Circumstances& run) {
  const std::string where =
      violation.place.line == 0 ? run.file : fmt::format("{}:{}", run.file, violation.place.line);
  return printable(fmt::format("{} ({}): {}", violation.subject, where, violation.message));
}

std::string details_text(const Violation& violation, const Circumstances& run) {
  std::string text;
  if (!violation.story.lines.empty()) text += "\n" + story_text(violation.story, run.style);
  if (!violation.operations.empty()) text += "\n" + draw_timeline(violation.operations);
  if (!violation.explanation.empty()) text += "\n" + indented(violation.explanation);
  return text;
}

}  // namespace

std::string story_text(const Story& story, Style style) {
  std::size_t thread_width = 0;
  std::size_t number_width = 0;
  std::size_t source_width = 0;
  for (const StoryLine& line : story.lines) {
    thread_width = std::max(thread_width, width_of(line.thread));
    number_width = std::max(number_width, std::to_string(line.line).size());
    if (const std::size_t width = width_of(shown_source(line)); width <= widest_aligned_source)
      source_width = std::max(source_width, width);
  }
  std::string text;
  std::map<std::string, std::size_t> tints;
  for (std::size_t i = 0; i < story.lines.size(); ++i) {
    const StoryLine& line = story.lines[i];
    if (story.loop == i) text += fmt::format("{}  and then, over and over:\n", i == 0 ? "" : "\n");
    const bool starts_turn = i == 0 || story.loop == i || story.lines[i - 1].thread != line.thread;
    const std::size_t tint = tints.try_emplace(line.thread, tints.size()).first->second;
    const std::string effects = printable(fmt::to_string(fmt::join(line.effects, ", ")));
    text += fmt::format(
        "  {}  {}  {}\n", style.tinted(padded(starts_turn ? printable(line.thread) : "", thread_width), tint),
        style.faint(fmt::format("{:>{}}", line.line, number_width)),
        effects.empty() ? shown_source(line)
                        : padded(shown_source(line), source_width) + "   " + style.tinted(effects, tint));
  }
  return text;
}

Panel panel_of(const std::string& title, const Outcomes& outcomes) {
  Panel panel{.title = title, .table = {{}}};
  for (const Outcomes::Column& column : outcomes.columns()) panel.table.front().push_back(column.name);
  for (std::size_t row = 0; row < std::min(outcomes.size(), most_rows_on_page); ++row) {
    std::vector<std::string>& cells = panel.table.emplace_back();
    while (cells.size() < outcomes.columns().size()) cells.push_back(outcomes.text(row, cells.size()));
  }
  if (outcomes.size() > most_rows_on_page)
    panel.list = {counted(outcomes.size() - most_rows_on_page, "row") +
                  " left out; the command prints them all"};
  return panel;
}

std::string unchecked_text(const Result& result, const Circumstances& run) {
  std::vector<std::string> all = run.unchecked;
  all.insert(all.end(), result.unchecked.begin(), result.unchecked.end());
  return all.empty() ? "" : "; not checked: " + printable(listed(all));
}

std::string stop_text(const Stopped& stopped, const Limits& limits) {
  switch (stopped.reason) {
    case Stop::Interrupt: return "the search was interrupted";
    case Stop::Time: return fmt::format("the time limit of {} s was reached", limits.seconds.value_or(0));
    case Stop::Memory: return fmt::format("memory ran out (the limit is {})", in_bytes(limits.memory));
    case Stop::States:
      return fmt::format("the limit of {} was passed", counted(limits.states.value_or(0), "state"));
    case Stop::Disk:
    case Stop::Size:
    case Stop::Imprecise: return stopped.detail;
  }
  throw std::logic_error("unknown stop");
}

std::string violation_text(const Violation& violation, const Circumstances& run) {
  return fmt::format("{}  {}\n{}", run.style.banner(Verdict::Violated), headline_text(violation, run),
                     details_text(violation, run));
}

std::string title_text(const Circumstances& run) {
  return printable(
      fmt::format("{}{}{}", run.file, run.settings.empty() ? "" : ", ", fmt::join(run.settings, ", ")));
}

std::string headline_text(const Result& result, const Circumstances& run) {
  if (result.violation) return headline_text(*result.violation, run);
  if (result.stopped) {
    return fmt::format("{}, after {}; nothing is proved", printable(stop_text(*result.stopped, run.limits)),
                       counted(result.effort.states, "state"));
  }
  return fmt::format("{}: {}{}", title_text(run),
                     result.claim.empty() ? "every interleaving explored" : printable(result.claim),
                     unchecked_text(result, run));
}

std::string details_text(const Result& result, const Circumstances& run) {
  std::string text;
  if (result.violation) {
    text = details_text(*result.violation, run);
  } else if (result.stopped && result.alarm && !result.alarm->lines.empty()) {
    text = "\n" + story_text(*result.alarm, run.style);
  }
  if (!result.holds.empty() || !result.notes.empty())
    text += "\n" + indented(result.holds, "holds   ") + indented(result.notes, "note    ");
  return text;
}

std::string effort_text(const Result& result, const Circumstances& run) {
  const bool has_story = result.violation && !result.violation->story.lines.empty();
  const std::string switches =
      has_story ? counted(result.violation->story.switches(), "switch", "switches") + ", " : "";
  return figures_text(fmt::format("{}{}, {}", switches, counted(result.effort.states, "state"),
                                  counted(result.effort.transitions, "transition")),
                      run);
}

std::string figures_text(const std::string& counts, const Circumstances& run) {
  return fmt::format("\n  {}\n",
                     run.style.faint(fmt::format("{}, {:.{}f} s, {}", counts, run.seconds,
                                                 run.seconds < 1 ? 3 : 1, in_bytes(run.peak_memory))));
}

}  // namespace heddle
