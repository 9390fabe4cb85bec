#pragma once

#include <string>
#include <string_view>

#include "checker/result/saved_result.hpp"

namespace heddle {

/// Reads what `--json` has printed. `violation` counts from 1, among those of `--keep-going`.
/// Any text may be given: what is not a result with a schedule throws `InputError`.
[[nodiscard]] SavedResult parse_saved_result(std::string_view text, std::size_t violation = 1);

/// The same for a file. Errors name it.
[[nodiscard]] SavedResult read_saved_result(const std::string& path, std::size_t violation,
                                            const Watch& watch);

}  // namespace heddle
