#include "checker/explore/races.hpp"

#include <algorithm>

namespace heddle {

std::optional<std::pair<Access, Access>> find_race(std::span<const Access> ours,
                                                   std::span<const Access> theirs) {
  for (const Access& a : ours) {
    for (const Access& b : std::ranges::equal_range(theirs, a.address, {}, &Access::address)) {
      if ((a.writes || b.writes) && !(a.isolated && b.isolated)) return std::pair(a, b);
    }
  }
  return std::nullopt;
}

std::optional<Finding> find_race(std::span<const Move> moves) {
  for (std::size_t second = 1; second < moves.size(); ++second) {
    const Step& b = *moves[second].step;
    for (const Move& first : moves.first(second)) {
      const Step& a = *first.step;
      if (!a.access_masks.may_race_with(b.access_masks) || (a.takes != 0 && a.takes == b.takes)) continue;
      if (find_race(a.accesses, b.accesses)) {
        return Finding{.source = Finding::Source::Race, .hop = {first.thread}, .other = moves[second].thread};
      }
    }
  }
  return std::nullopt;
}

}  // namespace heddle
