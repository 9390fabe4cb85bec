#pragma once

#include <memory>
#include <optional>

#include "checker/history/search.hpp"
#include "checker/history/specification.hpp"
#include "frontend/base/interface.hpp"

namespace heddle::history {

/// What the strategies of one search share. It outlives them, and one worker runs them all.
struct Problem {
  Operations operations;  ///< Sorted by call.
  Specification& specification;
  std::vector<Indices> pools;  ///< As `pools_of` gives them.
  Scope scope;
  Allowance& allowance;
};

/// A way to search that can be paused. Any decision that it gives is exact.
class Strategy : public Interface {
 public:
  /// Goes on for about this many steps. It must not be called again once it has given a decision.
  [[nodiscard]] virtual std::optional<Decision> advance(std::uint64_t steps) = 0;
};

/// Follows one order, and goes back when that is stuck. It decides in the end, and at once if the history is
/// legal and few operations overlap.
[[nodiscard]] std::unique_ptr<Strategy> depth_first(const Problem& problem);

/// What a sweep does with a configuration for which it has no room.
enum class Overflow : std::uint8_t {
  Merge,  ///< Joins it with another into one that can do all that both can. If none survives, no order
          ///< exists.
  Drop,   ///< Keeps the more promising ones. If one survives, it has a legal order. This sweep never refuses.
};

/// Goes through the returns in order with a set of configurations, at most `width` for each state. If that
/// proves nothing, it begins again with twice the width. No operation may be part of a drain.
[[nodiscard]] std::unique_ptr<Strategy> sweep(const Problem& problem, Overflow overflow,
                                              std::size_t width = 1);

}  // namespace heddle::history
