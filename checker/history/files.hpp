#pragma once

#include <span>
#include <string>
#include <vector>

#include "checker/history/read.hpp"
#include "checker/result/history_result.hpp"

namespace heddle::history {

/// Reads and decides the files in parallel; `-` is standard input. Bad input and limits end up in the
/// results.
[[nodiscard]] std::vector<HistoryResult> check_files(std::span<const std::string> files,
                                                     const Request& request, Watch& watch,
                                                     std::size_t jobs = 1);

}  // namespace heddle::history
