#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <vector>

#include "checker/analysis/repair/outline.hpp"
#include "checker/result/watch.hpp"

namespace heddle::synthesis {

/// Gives the minimal sets of sections that meet all clauses so far, those with the fewest statements first.
///
/// It is a best-first branch and bound. A set that fails a clause grows by each option in turn, so every
/// solution stays above some waiting set. Each set comes after all that lie within it.
class HittingSets {
 public:
  HittingSets(const Outline& outline, Watch& watch);

  /// Before the next call, add a clause that this set fails.
  [[nodiscard]] std::optional<Sections> next();
  void add(Clause clause) { clauses_.push_back(std::move(clause)); }

 private:
  struct Candidate {
    std::size_t statements = 0;
    std::size_t joints = 0;  ///< Splitting a section leaves the statements, and takes one of these away.
    Sections sections;

    friend auto operator<=>(const Candidate&, const Candidate&) = default;
  };

  void offer(Sections sections);

  const Outline& outline_;
  Watch& watch_;
  std::vector<Clause> clauses_;
  std::set<Candidate> waiting_;
};

}  // namespace heddle::synthesis
