#pragma once

#include <cstddef>

namespace heddle {

/// When a search takes the paths that pay only at size. Tests lower these, to reach them with small models.
struct Thresholds {
  std::size_t task_size = 256;     ///< The least. A level of one task stays on one worker.
  std::size_t slice_size = 16384;  ///< The least.
  /// A smaller search ends sooner than another thread has started and filled its caches.
  std::size_t states_before_sharing_work = 8192;
  /// A smaller search is left to the breadth-first order, whose stories are the shortest.
  std::size_t states_before_scouting = 4096;
  std::size_t states_before_guessing = 8192;
  std::size_t steps_of_guess = 4096;  ///< Of the random runs that a guess rests on.
  std::size_t states_before_caching_roots = 8192;
  std::size_t cached_roots = std::size_t{1} << 17U;  ///< The entries that all the caches of one worker share.
  std::size_t states_between_cache_reviews = 8192;
  std::size_t bytes_of_cached_steps = std::size_t{12} << 20U;
  std::size_t escapes_before_repacking = 64;
  /// From here on it pays to fit the layout to the states of some random runs too.
  std::size_t states_before_sampling = 131072;
  std::size_t heap_worth_reordering = 128;  ///< In words.
  /// A smaller graph is first built whole, so that a violation of safety comes before one of liveness.
  std::size_t states_before_early_check = 16384;
  std::size_t steps_of_stuck_test = 4096;
};

}  // namespace heddle
