#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/result/trace_result.hpp"

namespace heddle {

/// Raise it when a field of a saved result changes its meaning or goes.
inline constexpr int saved_format = 1;
inline constexpr std::array<std::string_view, 3> mode_names{"real", "serial", "abstract"};

/// What a replay needs of the JSON of a violation.
struct SavedResult {
  std::map<std::string, std::string> flags;  ///< By the names that `option` lines use.
  std::vector<std::string> defines;

  // The variant of the model that the schedule ran in.
  std::string mode = "real";  ///< Or `serial`, or `abstract`.
  std::string form;           ///< Of every transaction; empty if they are as written.
  std::optional<ValueRange> open;

  std::optional<Kind> kind;  ///< Nothing for a schedule that was saved without a violation.
  std::string message;
  std::uint32_t line = 0;
  Script script;
  std::optional<Lasso> lasso;  ///< Only its property and member.
};

/// How a saved schedule fares in a model.
struct Replayed {
  std::optional<Violation> violation;
  Story story;              ///< As far as it could be run.
  std::size_t applied = 0;  ///< Of the saved steps.
  std::string obstacle;     ///< Why the next one does not apply; empty if all did.
  std::size_t added = 0;    ///< Actions that it took to get threads over new code.
  std::size_t dropped = 0;  ///< Saved steps whose lines are gone.
};

}  // namespace heddle
