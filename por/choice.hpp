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
  const auto is_useful = [&](ThreadSet set) { return (set & barred) == 0 && (moving & ~set) != 0; };
  std::optional<ThreadSet> best;

  const auto first_of = [&](ThreadSet set) -> const Contender& {
    return threads[static_cast<std::size_t>(std::countr_zero(set))];
  };
  Footprint barred_futures;
  for (ThreadSet rest = barred; rest != 0; rest &= rest - 1) barred_futures |= first_of(rest).future;
  for (seeds &= ~barred; seeds != 0; seeds &= seeds - 1) {
    const ThreadSet seed = seeds & -seeds;
    ThreadSet set = first_of(seed).next->conflicts_with(barred_futures) ? moving : seed;
    for (ThreadSet pending = seed; pending != 0 && is_useful(set);) {
      const Footprint& next = *first_of(pending).next;
      ThreadSet rivals = 0;
      for (std::size_t other = 0; other < threads.size(); ++other) {
        rivals |= ThreadSet{next.conflicts_with(threads[other].future)} << other;
      }
      pending = (pending & (pending - 1)) | (rivals & ~set);
      set |= rivals;
    }
    if (is_useful(set)) {
      if ((set & moving) == seed) return set;
      if (!best || std::popcount(set & moving) < std::popcount(*best & moving)) best = set;
    }
    // Any later set that takes in this seed takes in all of its set, and so is no better.
    barred |= seed;
    barred_futures |= first_of(seed).future;
  }
  return best;
}

}  // namespace heddle::por
