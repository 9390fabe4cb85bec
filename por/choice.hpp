#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "por/footprint.hpp"

namespace heddle::por {

/// A set of threads, by position.
using ThreadSet = std::uint64_t;
inline constexpr std::size_t max_threads_to_choose_from = 64;

struct Contender {
  const Footprint* next;  ///< Of its next step, whether that blocks or not.
  Footprint future;
};

/// The set of threads with the fewest `moving` ones that is enough to expand: no thread outside it can
/// ever do what conflicts with a member's next step. It holds one of `seeds` and none of `barred`.
[[nodiscard]] inline std::optional<ThreadSet> choose_threads(std::span<const Contender> threads,
                                                             ThreadSet moving, ThreadSet seeds,
                                                             ThreadSet barred) {
  std::optional<ThreadSet> best;
  int best_size = std::popcount(moving);
  for (seeds &= ~barred; seeds != 0 && best_size > 1; seeds &= seeds - 1) {
    const ThreadSet seed = seeds & -seeds;
    ThreadSet set = seed;
    for (ThreadSet pending = seed; pending != 0 && (set & barred) == 0;) {
      const Footprint& next = *threads[static_cast<std::size_t>(std::countr_zero(pending))].next;
      ThreadSet rivals = 0;
      for (std::size_t other = 0; other < threads.size(); ++other) {
        rivals |= ThreadSet{next.conflicts_with(threads[other].future)} << other;
      }
      pending = (pending & (pending - 1)) | (rivals & ~set);
      set |= rivals;
    }
    if ((set & barred) == 0 && std::popcount(set & moving) < best_size) {
      best = set;
      best_size = std::popcount(set & moving);
    }
    // Any later set that takes in this seed takes in all of its set, and so is no better.
    barred |= seed;
  }
  return best;
}

}  // namespace heddle::por
