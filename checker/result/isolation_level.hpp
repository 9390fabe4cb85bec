#pragma once

#include <optional>
#include <string>

#include "checker/result/result.hpp"

namespace heddle {

/// How a model fares with all its transactions at one form.
struct IsolationLevel {
  std::string form;
  Result check;
  Result serial;
  /// Whatever its properties do. Nothing if another violation or a limit keeps the search from telling.
  std::optional<bool> is_serializable;
};

}  // namespace heddle
