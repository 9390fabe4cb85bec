#pragma once

#include "checker/analysis/safety/check.hpp"

namespace heddle {

/// Goes on from a result that has a violation, and finds the others.
[[nodiscard]] Violations keep_going(const Inquiry& inquiry, const Result& first,
                                    const std::optional<std::string>& only_ltl);

}  // namespace heddle
