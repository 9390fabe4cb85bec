#pragma once

#include <algorithm>

#include "checker/history/decision.hpp"

namespace heddle::history {

/// The work that shrinking a core may take. A core that is not minimal is still a core.
[[nodiscard]] inline Allowance effort_to_shrink(const Watch& watch, std::size_t size) {
  return Allowance(watch, 2'000'000 + 40 * size);
}

/// Runs work that only improves a report, until it ends or runs out of effort or time.
template <class Work>
void within_allowance(Work work) {
  try {
    work();
  } catch (const Allowance::Spent&) {
    return;
  } catch (const Stopped&) {
    return;
  }
}

/// Drops runs of `parts`, long ones first, for as long as the rest still `fails`. Ends early, with what it
/// has, if `fails` runs out of effort or time.
template <class Fails>
void shrink(Indices& parts, Fails fails) {
  within_allowance([&] {
    for (std::size_t length = parts.size() + 1; length > 1;) {
      length = (std::min(length, parts.size()) + 1) / 2;
      for (std::size_t begin = 0; begin < parts.size();) {
        Indices rest = parts;
        rest.erase(rest.begin() + begin, rest.begin() + std::min(begin + length, parts.size()));
        if (fails(rest)) {
          parts = std::move(rest);
        } else {
          begin += length;
        }
      }
    }
  });
}

}  // namespace heddle::history
