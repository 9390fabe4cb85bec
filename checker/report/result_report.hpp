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
};

[[nodiscard]] Report report_of(const Result& result, const Circumstances& run);

// Its parts, for commands that give several results or more than a result.
[[nodiscard]] Json json_of(const Result& result, const Circumstances& run);
[[nodiscard]] Json json_of(const Story& story);
[[nodiscard]] Json json_of(const Outcomes& outcomes);
/// All of the text but its last line.
[[nodiscard]] std::string findings_text(const Result& result, const Circumstances& run);
/// That last line.
[[nodiscard]] std::string effort_text(const Result& result, const Circumstances& run);
[[nodiscard]] std::string story_text(const Story& story, Style style);
[[nodiscard]] std::string outcomes_text(const Outcomes& outcomes);
[[nodiscard]] Panel panel_of(const std::string& title, const Outcomes& outcomes);
/// "the memory limit of 2 GB was reached"
[[nodiscard]] std::string stop_text(const Stopped& stopped, const Limits& limits);

}  // namespace heddle
