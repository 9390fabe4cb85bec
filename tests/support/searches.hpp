#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checker/analysis/liveness/check.hpp"
#include "frontend/driver/compile.hpp"

namespace heddle::test {

/// With these, a model of a few states takes the paths that are meant for millions.
inline Thresholds lowered_thresholds(std::uint64_t seed) {
  return {.task_size = 1 + seed % 3,
          .slice_size = std::size_t{4} << seed % 4,
          .states_before_sharing_work = 0,
          .states_before_scouting = seed % 4 == 0 ? 0 : SIZE_MAX,
          .states_before_guessing = seed % 2 == 0 ? 0 : SIZE_MAX,
          .steps_of_guess = std::size_t{2} << seed / 2 % 6,
          .states_before_caching_roots = 0,
          .cached_roots = seed % 3 == 1 ? 16 : Thresholds().cached_roots,
          .states_between_cache_reviews = seed % 7 < 2 ? 4 : Thresholds().states_between_cache_reviews,
          .bytes_of_cached_steps = seed % 5 < 2 ? 4096 : Thresholds().bytes_of_cached_steps,
          .escapes_before_repacking = 0,
          .states_before_sampling = seed % 5 == 0 ? 2 : SIZE_MAX,
          .heap_worth_reordering = 1,
          .states_before_early_check = 1 + seed % 7,
          .steps_of_stuck_test = seed % 3 == 0 ? 1 : Thresholds().steps_of_stuck_test};
}

/// With these, no search does.
inline constexpr Thresholds plain_thresholds{.states_before_scouting = SIZE_MAX,
                                             .states_before_guessing = SIZE_MAX,
                                             .states_before_caching_roots = SIZE_MAX,
                                             .states_before_early_check = SIZE_MAX};

/// A model that is compiled once and searched in several ways.
class Searches {
 public:
  explicit Searches(const std::string& text) : source_("model.hed", text), program(compile(source_, {})) {}

  /// Its outcomes are those of the `int` globals.
  [[nodiscard]] Result check(por::Reductions reductions, const SearchOptions& options) const {
    std::vector<Index> globals;
    for (Index index = 0; index < program.variables.size(); ++index) {
      const ir::Variable& variable = program.variables[index];
      if (variable.is_global() && variable.grid == ir::no_index && variable.type.kind == ir::TypeKind::Int)
        globals.push_back(index);
    }
    Watch watch;
    return check_all({source_, program, watch, reductions, options}, globals);
  }

 private:
  Source source_;

 public:
  ir::Program program;
};

/// Which violation comes first may differ between two searches, so only verdicts and outcomes are compared.
inline bool agree(const Result& one, const Result& other) {
  if (!one.outcomes || !other.outcomes) return one.verdict() == other.verdict();
  return one.outcomes->size() == other.outcomes->size() && one.outcomes->without(*other.outcomes).empty();
}

}  // namespace heddle::test
