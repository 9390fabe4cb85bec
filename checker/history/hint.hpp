#pragma once

#include <string>

#include "checker/history/decision.hpp"

namespace heddle::history {

/// A flag that may be missing, if a violation looks like a misreading of the file. Otherwise empty.
[[nodiscard]] std::string hint_for_violation(const History& history, const Decision& decision,
                                             bool has_initial);

/// Why a history has no completed operation, if that may come as a surprise. Otherwise empty.
[[nodiscard]] std::string hint_for_vacuous(const History& history);

}  // namespace heddle::history
