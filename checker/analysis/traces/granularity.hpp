#pragma once

#include <functional>
#include <vector>

#include "checker/analysis/safety/check.hpp"
#include "checker/result/trace_result.hpp"

namespace heddle::traces {

/// Checks a program, and lists the outcomes of some globals if nothing is violated.
using Verifier = std::function<Result(const Inquiry&, const std::vector<Index>&)>;

/// Runs a program that is compiled for `access` granularity, and the same at `word` granularity.
[[nodiscard]] GranularityResult compare_granularities(const Inquiry& inquiry,
                                                      const std::vector<Index>& variables,
                                                      const Verifier& verify);

}  // namespace heddle::traces
