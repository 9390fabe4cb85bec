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

  // One of these is to be asked at the end of each level. If it says yes, the search must start again.

  /// While none is in force: whether a search that is unfinished at so many states had better rely on one.
  [[nodiscard]] bool begins(std::size_t states);
  /// While one is: whether the roles were seen to touch more than it says.
  [[nodiscard]] bool review(std::span<const por::Footprint> seen);

 private:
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
