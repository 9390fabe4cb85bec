#pragma once

#include "checker/history/specification.hpp"

namespace heddle::history {

/// For a mutex or a set. No read is pending.
[[nodiscard]] std::unique_ptr<Specification> specify_set(const History& history, Operations operations);

}  // namespace heddle::history
