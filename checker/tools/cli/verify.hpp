#pragma once

#include <optional>
#include <vector>

#include "checker/analysis/safety/check.hpp"

namespace heddle::cli {

/// Checks every property of a model: what `heddle check` does.
[[nodiscard]] Result verify(const Inquiry& inquiry,
                            const std::optional<std::vector<Index>>& outcomes = std::nullopt);

}  // namespace heddle::cli
