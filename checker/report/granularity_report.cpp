#include "checker/report/granularity_report.hpp"

#include <fmt/format.h>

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
  if (result.unchecked) add("races ignored", *result.unchecked);
  return rows;
}

std::string conclusion_text(const GranularityResult& result) {
  if (!result.compared().has_outcomes())
    return "the outcomes cannot be compared: a search ended before it had them all";
  const bool agree = result.only_access.empty() && result.only_word.empty();
  if (result.unchecked || !result.reports_races)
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

std::string comparison_text(const GranularityResult& result, const Circumstances& run, Report& report) {
  std::string text = fmt::format("\n{}\n  {}\n", table(levels_rows(result, run)), conclusion_text(result));
  const auto add = [&](const char* where, const Outcomes& outcomes) {
    if (!outcomes.empty()) text += fmt::format("\n  {}, {}", where, text_mark(report, outcomes));
  };
  if (const std::optional<Outcomes>& high = result.compared().access.outcomes) add("at access", *high);
  add("only at access", result.only_access);
  add("only in words", result.only_word);
  if (result.example) {
    text += fmt::format("\n  one way to end with {}:\n\n{}", example_title(*result.example, result.only_word),
                        story_text(result.example->story, run.style));
  }
  return text;
}

/// What goes wrong in words alone, once the race is ignored.
std::string torn_failure_text(const GranularityResult& result, const Circumstances& run) {
  if (!result.unchecked || result.unchecked->access.violation || !result.unchecked->word.violation) return "";
  const Violation& violation = *result.unchecked->word.violation;
  return fmt::format("\n  in words, with races ignored, {}: {}\n\n{}", printable(violation.subject),
                     printable(violation.message), story_text(violation.story, run.style));
}

Json levels_json(const GranularityResult::Pair& pair, const Circumstances& run, Report& report) {
  Json json{{"access", json_of(pair.access, run)}, {"word", json_of(pair.word, run)}};
  if (pair.access.outcomes) json["access"]["outcomes"] = json_mark(report, *pair.access.outcomes);
  if (pair.word.outcomes) json["word"]["outcomes"] = json_mark(report, *pair.word.outcomes);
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
  if (result.unchecked && !result.unchecked->access.violation && result.unchecked->word.violation)
    page.exhibits.push_back({"in words, with races ignored", *result.unchecked->word.violation});
}

}  // namespace

Result overall_result(const GranularityResult& result) {
  const GranularityResult::Pair& given = result.as_given;
  Result overall = given.access.verdict() != Verdict::Verified || given.word.verdict() == Verdict::Verified
                       ? given.access
                       : given.word;
  overall.outcomes.reset();
  overall.effort = {};
  const auto add = [&](const GranularityResult::Pair& pair) {
    overall.effort.states += pair.access.effort.states + pair.word.effort.states;
    overall.effort.transitions += pair.access.effort.transitions + pair.word.effort.transitions;
  };
  add(given);
  if (result.unchecked) add(*result.unchecked);
  return overall;
}

Report granularity_report(const GranularityResult& result, const Circumstances& run) {
  const Result overall = overall_result(result);
  Report report = report_of(overall, run);
  report.text = findings_text(overall, run) + comparison_text(result, run, report) +
                torn_failure_text(result, run) + effort_text(overall, run);
  add_comparison(result, run, report.page);
  Json& json = report.json;
  json["flags"]["granularity"] = result.as_given.access.violation ? "access" : "word";
  json.update({{"same", result.is_same()}, {"word_bits", result.word_bits}});
  json.update(levels_json(result.as_given, run, report));
  if (result.unchecked) json["races_ignored"] = levels_json(*result.unchecked, run, report);
  if (result.compared().has_outcomes())
    json.update({{"only_access", json_mark(report, result.only_access)},
                 {"only_word", json_mark(report, result.only_word)}});
  if (const std::optional<OutcomeStory>& example = result.example) {
    const Json outcome = example->row ? json_of(result.only_word, *example->row) : Json();
    json["example"] = {{"outcome", outcome}, {"trace", json_of(example->story)}};
  }
  return report;
}

}  // namespace heddle
