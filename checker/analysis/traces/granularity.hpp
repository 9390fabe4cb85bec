#pragma once

#include <vector>

#include "checker/analysis/safety/check.hpp"
#include "checker/result/trace_result.hpp"

namespace heddle::traces {

/// Runs a program that is compiled for `access` granularity, and the same at `word` granularity.
[[nodiscard]] GranularityResult compare_granularities(const Inquiry& inquiry,
                                                      const std::vector<Index>& variables);

}  // namespace heddle::traces
