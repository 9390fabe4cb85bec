// Every command against its plain way: no reduction, no cache of roots, no scout, no guess, and one worker.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <map>
#include <regex>
#include <set>

#include "tests/campaign/trial.hpp"
#include "tests/support/searches.hpp"
#include "tests/support/together.hpp"

namespace heddle::test {
namespace {

std::vector<std::string> with(std::vector<std::string> words, const std::vector<std::string>& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// A deadlock or a race has the line of its first thread, which may be any of those that are alike. Its
/// explanation has the lines of all.
std::set<std::string> lines_of(const Json& violation) {
  if (violation["kind"] != "deadlock" && violation["kind"] != "race")
    return {violation.value("line", Json()).dump()};
  static const std::regex on_line("on line [0-9]+");
  const std::string text = violation["explanation"].dump();
  return {std::sregex_token_iterator(text.begin(), text.end(), on_line), std::sregex_token_iterator()};
}

/// All of a result that may not depend on how it was searched for. Which violation comes first may.
Json essence_of(const Json& result) {
  Json kept = Json::object();
  for (const char* const field :
       {"verdict", "outcomes", "traces", "assignments", "serializable", "same", "holds"})
    kept[field] = result.value(field, Json());
  for (const char* const part : {"access", "word", "statement", "check", "serial"}) {
    if (result.contains(part)) kept[part] = essence_of(result[part]);
  }
  for (const Json& level : result.value("levels", Json::array())) kept["levels"].push_back(essence_of(level));
  for (const Json& repair : result.value("repairs", Json::array()))
    kept["costs"].push_back(repair.value("statements", 0));
  std::set<std::string> places;
  for (const Json& each : result.value("violations", Json::array()))
    places.insert(fmt::format("{} {}", each["kind"].dump(), fmt::join(lines_of(each), " ")));
  // A lasso is listed beside others only if it is found early.
  if (places.size() > 1)
    std::erase_if(places, [](const std::string& place) { return place.starts_with("\"liveness"); });
  kept["places"] = places;
  return kept;
}

bool has_met_limit(const Report& report) {
  return report.json.dump().find(R"("verdict":"incomplete")") != std::string::npos ||
         !report.json.value("complete", true) || report.text.find("unknown") != std::string::npos ||
         report.text.find("a limit was") != std::string::npos;
}

/// In one of the ways that heddle has to be fast.
Report run_fast(const Trial& trial, const std::vector<std::string>& arguments, std::uint64_t seed,
                std::string& way) {
  const char* const reductions =
      std::array{"all", "all", "all",           "all",         "all",           "all",
                 "all", "por", "local,sharing", "sharing,por", "local,symmetry"}[seed % 11];
  const bool is_lowered = seed % 13 < 9;
  const bool is_spread = seed % 17 < 2 && trial.shortcut.empty();
  const char* const jobs = seed % 19 == 0 ? "3" : "1";
  const Thresholds thresholds = is_lowered ? lowered_thresholds(seed) : Thresholds();
  const std::vector<std::string> all = with(
      with(arguments, {"--reduce", reductions, "--jobs", jobs, "--max-states", "400000"}), trial.shortcut);
  way = fmt::format("{}{}", fmt::join(all, " "), is_lowered ? ", with lowered thresholds" : "");
  if (is_spread) {
    Report together = run_together(2 + seed % 2, all, thresholds);
    if (together.text.find("several processes") == std::string::npos) {
      way += ", in several processes";
      return together;
    }
  }
  return run(all, nullptr, thresholds);
}

/// Says how the trial has ended.
std::string carry_out(const Trial& trial, std::uint64_t seed, const Scratch& scratch) {
  const std::string file = scratch.write(trial.file, trial.model);
  const std::vector<std::string> arguments = with(trial.command, {file, "--max-time", "20"});
  const Report plain = run(with(arguments, {"--reduce", "none", "--jobs", "1", "--max-states", "15000"}),
                           nullptr, plain_thresholds);
  INFO("seed ", seed, "\n", trial.model, "\n", plain.text);
  CHECK(plain.text.find("internal error") == std::string::npos);
  if (plain.verdict == Verdict::Error) return "refused";
  if (has_met_limit(plain)) return "too large";

  std::string way;
  const Report fast = run_fast(trial, arguments, seed, way);
  INFO(way, "\n", fast.text);
  if (!trial.shortcut.empty() && fast.verdict != Verdict::Verified && fast.verdict != Verdict::Violated) {
    CHECK(fast.text.find("internal error") == std::string::npos);
    return "undecided";
  }
  if (answer(plain) == "arithmetic" && fast.text.find("overflow is unchecked") != std::string::npos)
    return "undecided";
  // Another order of the search may pass a limit of size before it comes to the violation.
  if (plain.verdict == Verdict::Violated && has_met_limit(fast)) return "undecided";
  CHECK((trial.shortcut.empty() ? essence_of(fast.json) == essence_of(plain.json)
                                : fast.verdict == plain.verdict));
  if (fast.json.contains("schedule") && trial.command.front() == "check" && seed % 4 == 0) {
    const Report again = run({"replay", file, scratch.write("saved.json", fast.json.dump())});
    INFO(again.text);
    CHECK(answer(again) == answer(fast));
  }
  return plain.verdict == Verdict::Verified ? "verified" : "violated";
}

TEST_CASE("every command gives the answer of its plain way") {
  const Scratch scratch;
  const std::uint64_t count = seeds(1500);
  std::map<std::string, std::uint64_t> endings;
  for (std::uint64_t seed = first_seed(); seed < first_seed() + count; ++seed)
    ++endings[carry_out(trial_of(seed), seed, scratch)];
  std::string tally;
  for (const auto& [ending, times] : endings) tally += fmt::format("{} {}; ", times, ending);
  MESSAGE(tally);
  CHECK(endings["verified"] >= count / 4);
  CHECK(endings["violated"] >= count / 8);
}

}  // namespace
}  // namespace heddle::test
