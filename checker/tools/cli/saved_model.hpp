#pragma once

#include "checker/result/saved_result.hpp"
#include "checker/tools/cli/command.hpp"

namespace heddle::cli {

/// `--violation`
[[nodiscard]] Flags saved_result_flags();

/// Reads a saved result, and gives the call its flags and `-D` values. Those that the call has already win.
[[nodiscard]] SavedResult adopt_saved_result(Call& call, const std::string& path);

}  // namespace heddle::cli
