#pragma once

#include "checker/history/rules.hpp"

namespace heddle::history {

/// Gives the `pending` removals to the values that no completed removal takes, so that the table has no
/// conflict; or says which operations rule out every way to do so. It is exact: O(n log n) for a pool or a
/// queue, and for the others a search with that cost for each conflict that it meets.
[[nodiscard]] Decision share_out(Type type, Timetable& table, std::span<const Removal> pending,
                                 Allowance& allowance);

}  // namespace heddle::history
