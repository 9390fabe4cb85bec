#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/result/result.hpp"

namespace heddle {

struct SerialResult : Result {
  /// After a proof that rests on an abstraction: whether the real transactions can form a dependency cycle.
  /// Nothing if that search was cut short.
  std::optional<bool> has_real_cycle;
};

struct AbstractResult : Result {
  /// After a failed property: whether the real program does not fail. Nothing if its search was cut short.
  std::optional<bool> spurious;
};

/// How a model fares with all its transactions at one form.
struct IsolationLevel {
  std::string form;
  Result check;
  Result serial;
  /// Whatever its properties do. Nothing if another violation or a limit keeps the search from telling.
  std::optional<bool> is_serializable;
};

/// Its verdict is the first violation of the levels, or else the first stop. Its effort is that of all.
struct IsolationResult : Result {
  std::vector<IsolationLevel> levels;  ///< From the strictest.
};

}  // namespace heddle
