#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "checker/report/report.hpp"
#include "checker/report/style.hpp"
#include "checker/result/result.hpp"

namespace heddle {

struct Limits {
  std::uint64_t memory = 0;
  std::optional<double> seconds;
  std::optional<std::uint64_t> states;
};

/// What a report says of the run, beside its result.
struct Circumstances {
  std::string file;
  std::vector<std::string> settings;  ///< Such as "N = 5".
  Limits limits;
  double seconds = 0;
  std::uint64_t peak_memory = 0;
  Style style;
  std::map<std::string, std::string> flags;  ///< Those that change what the model means.
  std::vector<std::string> defines;
  std::vector<std::string> unchecked;  ///< What the settings have switched off. See `Result::unchecked`.
};

[[nodiscard]] Report report_of(const Result& result, const Circumstances& run);
/// For when that does not fit in memory: with only the end of the story, and no schedule.
[[nodiscard]] Report abridged_report_of(const Result& result, const Circumstances& run);

// Its parts, for commands that give several results or more than a result.
[[nodiscard]] Json json_of(const Result& result, const Circumstances& run);
[[nodiscard]] Json json_of(const Story& story);
/// "; not checked: races and overflow", or nothing.
[[nodiscard]] std::string unchecked_text(const Result& result, const Circumstances& run);
/// All of the text but the outcomes and its last line.
[[nodiscard]] std::string findings_text(const Result& result, const Circumstances& run);
/// That last line.
[[nodiscard]] std::string effort_text(const Result& result, const Circumstances& run);
[[nodiscard]] std::string story_text(const Story& story, Style style);
/// With no more than `most_rows_on_page` rows.
[[nodiscard]] Panel panel_of(const std::string& title, const Outcomes& outcomes);
/// "the memory limit of 2 GB was reached"
[[nodiscard]] std::string stop_text(const Stopped& stopped, const Limits& limits);

}  // namespace heddle
