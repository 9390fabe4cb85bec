#include <fmt/format.h>

#include "checker/report/parts.hpp"
#include "checker/report/printing.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/text.hpp"

namespace heddle {
namespace {

std::string level_summary(const Result& result, const Circumstances& run) {
  if (result.violation) return result.violation->subject;
  if (result.stopped) return "incomplete: " + stop_text(*result.stopped, run.limits);
  return counted(result.outcomes ? result.outcomes->size() : 0, "outcome");
}

std::vector<std::vector<std::string>> levels_rows(const GranularityResult& result, const Circumstances& run) {
  std::vector<std::vector<std::string>> rows{{"", "access", fmt::format("{}-bit words", result.word_bits)}};
  const auto add = [&](const char* title, const GranularityResult::Pair& pair) {
    rows.push_back({title, level_summary(pair.access, run), level_summary(pair.word, run)});
  };
  add(result.reports_races ? "races reported" : "races ignored", result.as_given);
  if (result.races_ignored) add("races ignored", *result.races_ignored);
  return rows;
}

std::string conclusion_text(const GranularityResult& result) {
  if (!result.compared().has_outcomes())
    return "the outcomes cannot be compared: a search ended before it had them all";
  const bool agree = result.only_access.empty() && result.only_word.empty();
  if (result.races_ignored || !result.reports_races)
    return agree ? "with races ignored, the outcomes are the same at this word size"
                 : "with races ignored, the outcomes depend on the granularity";
  return agree ? "there is no race, and the outcomes are the same, as the Granularity Theorem says"
               : "there is no race, yet the outcomes differ: the Granularity Theorem does not cover a daemon "
                 "that is stopped halfway through a write, or a transaction's relaxed reads";
}

std::string example_title(const OutcomeStory& example, const Outcomes& outcomes) {
  if (!example.row) return "a value that does not fit in 32 bits";
  std::vector<std::string> parts;
  parts.reserve(outcomes.columns().size());
  for (const Outcomes::Column& column : outcomes.columns())
    parts.push_back(fmt::format("{} = {}", column.name, outcomes.text(*example.row, parts.size())));
  return printable(listed(parts));
}

void add_comparison_text(const GranularityResult& result, const Circumstances& run, Report& report) {
  std::string& text = report.text;
  text += fmt::format("\n{}\n  {}\n", table(levels_rows(result, run)), conclusion_text(result));
  const auto add = [&](const char* where, const Outcomes& outcomes) {
    if (outcomes.empty()) return;
    text += fmt::format("\n  {}, ", where);
    report.add_table(outcomes);
  };
  if (const std::optional<Outcomes>& high = result.compared().access.outcomes) add("at access", *high);
  add("only at access", result.only_access);
  add("only in words", result.only_word);
  if (result.example) {
    text += fmt::format("\n  one way to end with {}:\n\n{}", example_title(*result.example, result.only_word),
                        story_text(result.example->story, run.style));
  }
}

/// What goes wrong in words alone, once the race is ignored.
std::string torn_failure_text(const GranularityResult& result, const Circumstances& run) {
  if (!result.races_ignored || result.races_ignored->access.violation ||
      !result.races_ignored->word.violation)
    return "";
  const Violation& violation = *result.races_ignored->word.violation;
  return fmt::format("\n  in words, with races ignored, {}: {}\n\n{}", printable(violation.subject),
                     printable(violation.message), story_text(violation.story, run.style));
}

Json levels_json(const GranularityResult::Pair& pair, const Circumstances& run, Report& report) {
  Json json{{"access", json_of(pair.access, run)}, {"word", json_of(pair.word, run)}};
  if (pair.access.outcomes) json["access"]["outcomes"] = report.json_table(*pair.access.outcomes);
  if (pair.word.outcomes) json["word"]["outcomes"] = report.json_table(*pair.word.outcomes);
  return json;
}

void add_comparison(const GranularityResult& result, const Circumstances& run, Page& page) {
  page.panels.push_back(
      {.title = "Access and words", .table = levels_rows(result, run), .list = {conclusion_text(result)}});
  const auto add = [&](const char* title, const Outcomes& outcomes) {
    if (!outcomes.empty()) page.panels.push_back(panel_of(title, outcomes));
  };
  add("Outcomes at access", result.compared().access.outcomes.value_or(Outcomes{}));
  add("Only at access", result.only_access);
  add("Only in words", result.only_word);
  if (result.example)
    page.exhibits.push_back({"one way to end with " + example_title(*result.example, result.only_word),
                             {.story = result.example->story}});
  if (result.races_ignored && !result.races_ignored->access.violation && result.races_ignored->word.violation)
    page.exhibits.push_back({"in words, with races ignored", *result.races_ignored->word.violation});
}

}  // namespace

Report report_of(const GranularityResult& result, Circumstances run) {
  if (result.word_bits == 0) return report_of(static_cast<const Result&>(result), run);
  run.flags["granularity"] = result.as_given.access.violation ? "access" : "word";
  Report report = report_without_text(result, run);
  report.add_headline(headline_text(result, run), run.style);
  report.text += details_text(result, run);
  add_comparison_text(result, run, report);
  report.text += torn_failure_text(result, run) + effort_text(result, run);
  add_comparison(result, run, report.page);
  Json& json = report.json;
  json.update({{"same", result.is_same()}, {"word_bits", result.word_bits}});
  json.update(levels_json(result.as_given, run, report));
  if (result.races_ignored) json["races_ignored"] = levels_json(*result.races_ignored, run, report);
  if (result.compared().has_outcomes())
    json.update({{"only_access", report.json_table(result.only_access)},
                 {"only_word", report.json_table(result.only_word)}});
  if (const std::optional<OutcomeStory>& example = result.example) {
    const Json outcome = example->row ? json_of(result.only_word, *example->row) : Json();
    json["example"] = {{"outcome", outcome}, {"trace", json_of(example->story)}};
  }
  return report;
}

}  // namespace heddle
