#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heddle {

/// From best to worst. A submission is `Rejected` if it is no valid model, or breaks a rule of the lab.
enum class Standing : std::uint8_t { Pass, Incomplete, Fail, Rejected };

[[nodiscard]] inline std::string_view name(Standing standing) {
  constexpr auto names = std::to_array<std::string_view>({"pass", "incomplete", "fail", "rejected"});
  return names.at(static_cast<std::size_t>(standing));
}

/// What came of one `expect` line of a lab.
struct Trial {
  std::string command;
  Standing standing = Standing::Pass;
  std::string kind;    ///< Of the violation, if there is one.
  std::string reason;  ///< One line; empty after a pass.
  std::string detail;  ///< The counterexample, or the errors.
};

struct Grade {
  std::string submission;
  std::vector<Trial> trials;  ///< At least one.
  double seconds = 0;

  /// The first of those with the worst standing.
  [[nodiscard]] const Trial& worst() const { return *std::ranges::max_element(trials, {}, &Trial::standing); }
  [[nodiscard]] std::size_t count(Standing standing) const {
    return static_cast<std::size_t>(std::ranges::count(trials, standing, &Trial::standing));
  }
};

}  // namespace heddle
