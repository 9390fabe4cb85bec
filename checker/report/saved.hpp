#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "checker/report/result_report.hpp"
#include "checker/result/saved_result.hpp"

namespace heddle {

/// Of saved results. Raise it when a field changes its meaning or goes.
inline constexpr int saved_format = 1;

/// The `schedule` field of a result.
[[nodiscard]] Json json_of(const Execution& execution);

/// Reads what `--json` has printed. `violation` counts from 1, among those of `--keep-going`.
/// Any text may be given: what is not a result with a schedule throws `InputError`.
[[nodiscard]] SavedResult parse_saved_result(std::string_view text, std::size_t violation = 1);

/// The same for a file. Errors name it.
[[nodiscard]] SavedResult read_saved_result(const std::string& path, std::size_t violation,
                                            const Watch& watch);

}  // namespace heddle
