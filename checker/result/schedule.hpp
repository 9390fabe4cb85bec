#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

/// One action of the plain semantics. Threads are numbered in the order in which they start.
struct Action {
  std::uint32_t thread = 0;
  std::uint32_t path = 0;

  friend bool operator==(const Action&, const Action&) = default;
};

using Schedule = std::vector<Action>;

/// An endless execution, and the `ltl` property that it fails.
struct Lasso {
  std::string property;
  std::optional<std::uint32_t> member;  ///< Of a family.
  Schedule lead_in;
  Schedule loop;  ///< Empty if the lead-in ends in a final state, or in a fault of an atom.
};

}  // namespace heddle
