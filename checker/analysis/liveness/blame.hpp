#pragma once

#include <cstddef>
#include <string>

#include "checker/analysis/liveness/witness.hpp"
#include "checker/story/narrator.hpp"

namespace heddle::liveness {

/// Why a formula is false on a lasso.
struct Blame {
  std::string reason;
  /// The position at which it goes wrong, if there is one after the first, and what is the case there.
  std::size_t position = 0;
  std::string remark;
};

[[nodiscard]] Blame blame(const Narrator& narrator, const ir::Formula& formula, const Witness& witness);

}  // namespace heddle::liveness
