#pragma once

#include <vector>

#include "frontend/ir/program.hpp"
#include "por/reach.hpp"

namespace heddle::transactions {

/// The reads of a program that are relaxed, or may turn out to be: those under `!WAR`, `snapshot` or
/// `read_committed`, and those in a transaction of a variable that is released somewhere.
struct RelaxedReads {
  explicit RelaxedReads(const ir::Program& program);

  por::Instructions loads;
  std::vector<bool> is_released;  ///< By variable.
  std::vector<bool> is_relaxed;   ///< By variable: it is released, or one of `loads` reads it.
};

}  // namespace heddle::transactions
