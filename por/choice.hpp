#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace heddle::por {

/// A set of threads, by position.
using ThreadSet = std::uint64_t;
inline constexpr std::size_t max_threads_to_choose_from = 64;

/// The set of threads with the fewest `moving` ones that is enough to expand: no thread outside it can
/// ever do what conflicts with a member's next step. It holds one of `seeds` and none of `barred`, or else
/// all threads. `rivals_of(thread, barred)` gives those whose futures conflict with its next step, whether
/// that blocks or not. If one of those is barred, it may give any set that has a barred thread.
template <class Rivals>
[[nodiscard]] ThreadSet ample_set(Rivals rivals_of, ThreadSet moving, ThreadSet seeds, ThreadSet barred) {
  ThreadSet best = ~ThreadSet{0};
  if ((moving & (moving - 1)) == 0) return best;
  const auto is_useful = [&](ThreadSet set) { return (set & barred) == 0 && (moving & ~set) != 0; };
  for (seeds &= ~barred; seeds != 0; seeds &= seeds - 1) {
    const ThreadSet seed = seeds & -seeds;
    ThreadSet set = seed;
    for (ThreadSet pending = seed; pending != 0 && is_useful(set);) {
      const ThreadSet rivals = rivals_of(static_cast<std::size_t>(std::countr_zero(pending)), barred);
      pending = (pending & (pending - 1)) | (rivals & ~set);
      set |= rivals;
    }
    if (is_useful(set)) {
      if ((set & moving) == seed) return set;
      if (std::popcount(set & moving) < std::popcount(best & moving)) best = set;
    }
    // Any later set that takes in this seed takes in all of its set, and so is no better.
    barred |= seed;
  }
  return best;
}

}  // namespace heddle::por
