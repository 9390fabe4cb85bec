#pragma once

#include <optional>

#include "checker/analysis/safety/check.hpp"
#include "checker/result/transaction_result.hpp"

namespace heddle {

/// Checks every property, and that the transactions are serializable: up to the abstraction, if there is one.
[[nodiscard]] SerialResult check_serializability(const Inquiry& inquiry);

/// Looks for a dependency cycle alone, without abstractions, properties, assertions and races. The model may
/// then have no end, so the search gets only some more room than one that took `earlier`.
[[nodiscard]] Result search_for_cycle(const Inquiry& inquiry, const Effort& earlier);

/// Nothing if another violation or a limit has kept the search from telling.
[[nodiscard]] std::optional<bool> is_serializable(const Result& result);

}  // namespace heddle
