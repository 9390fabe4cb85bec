#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// Decides the operations of a mutex, or of a set under one key. Unless the set is read whole, they are all
/// on one value. Gives a witness, or the stuck operation.
[[nodiscard]] Decision decide_set(const History& history, Operations operations, Allowance& allowance);

/// The history of one value of a set.
struct Projection {
  Big<Operation> operations;  ///< A `Contains` stands for each `ReadAll`.
  Indices origins;            ///< The position of each among all operations.
};
[[nodiscard]] Projection project(const History& history, Operations operations, Value member);

}  // namespace heddle::history
