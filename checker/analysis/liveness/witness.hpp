#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "checker/analysis/liveness/formula.hpp"
#include "checker/search/simulator.hpp"

namespace heddle::liveness {

/// A thread that has not ended, and never moves again once the loop has begun.
struct Idler {
  std::uint32_t thread = 0;
  bool is_ever_enabled = false;
  /// After how many actions of the loop it is first not enabled.
  std::optional<std::size_t> blocked_at;
};

/// What a run of a lasso without reduction has shown.
struct Witness {
  std::size_t init_actions = 0;  ///< The positions of the execution begin after these.
  Truths truths;                 ///< By position.
  std::size_t loop = 0;          ///< The position at which the loop begins.
  std::vector<Idler> idlers;
  /// An atom that ends in a fault, and after how many actions. With one, the rest is incomplete.
  std::optional<std::pair<Index, std::size_t>> fault;
};

/// The argument of an atom, if it takes one.
[[nodiscard]] inline std::vector<Word> arguments_of(const Lasso& lasso) {
  return lasso.member ? std::vector<Word>{*lasso.member} : std::vector<Word>{};
}

/// Runs a lasso, and gives nothing unless an atom ends in a fault, or else every action can be taken, no
/// thread is cut, the loop closes, it is fair, and the formula is false. It trusts nothing of the search.
[[nodiscard]] std::optional<Witness> witness_of(Simulator& simulator, const ir::Formula& formula,
                                                const Lasso& lasso);

}  // namespace heddle::liveness
