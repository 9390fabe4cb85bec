#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "checker/search/expander.hpp"
#include "checker/search/options.hpp"

namespace heddle {

/// A guess at the globals that each role touches, for indices that the text leaves too open for `por`,
/// such as those of a hash table. The search then tests the guess: a step outside it widens it, and the
/// search starts again. docs/internals/reductions.md says why a search that never meets such a step is
/// complete.
class FootprintGuess {
 public:
  FootprintGuess(System& system, const Thresholds& thresholds);

  /// By role. Empty unless the search is to rely on it.
  [[nodiscard]] std::span<const por::Footprint> footprints() const { return footprints_; }

  [[nodiscard]] bool is_in_force() const { return !footprints_.empty(); }

  // These are to be asked at the end of each level.

  /// Whether a search that is unfinished at so many states should try a guess.
  [[nodiscard]] bool is_due(std::size_t states) const {
    return may_begin_ && states >= thresholds_.states_before_guessing;
  }
  /// Of one that is due or in force: whether it changes, given what the roles were seen to touch. The search
  /// must then start again.
  [[nodiscard]] bool changes(std::span<const por::Footprint> seen) {
    return is_in_force() ? review(seen) : begins();
  }

 private:
  bool begins();
  bool review(std::span<const por::Footprint> seen);
  /// Takes in what the roles were seen to touch, and says whether any of it is new.
  bool widen(std::span<const por::Footprint> seen);
  /// After it has been widened: gives it up if it no longer pays.
  void reconsider();
  [[nodiscard]] std::size_t count_steps(std::span<const por::Footprint> guess);

  System& system_;
  Thresholds thresholds_;
  bool may_begin_;
  int restarts_ = 0;
  std::vector<por::Footprint> footprints_;
  std::vector<State> samples_;
};

}  // namespace heddle
