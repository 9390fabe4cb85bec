#include "checker/search/root_cache.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace heddle {

RootCache::RootCache(Root own_field, std::size_t most_entries)
    : entries_(16),
      shift_(own_field == 0 ? 0 : static_cast<unsigned>(std::countr_zero(own_field))),
      place_shift_(64 - 4),
      index_mask_(own_field >> shift_ & 4095U),
      most_entries_(most_entries) {
  masks_.assign(index_mask_ + 1, own_field);
}

void RootCache::clear() {
  std::ranges::fill(entries_, Entry{});
  flips_.clear();
}

RootCache::Entry& RootCache::make_room(Root key) {
  const std::size_t home = scramble(key) >> place_shift_;
  if (entries_[home].key != Entry{}.key) entries_[home ^ 1U] = entries_[home];
  return entries_[home];
}

const RootCache::Entry& RootCache::add(Root root, Root deciding_bits, ThreadId id, const Step* step,
                                       std::span<const Root> flips) {
  if (flips_.size() > 4 * most_entries_) clear();
  // Three keys that share two places keep pushing each other out, so the table is kept sparse.
  if (++added_ > entries_.size() / 4 && 2 * entries_.size() <= most_entries_) {
    added_ = 0;
    --place_shift_;
    for (const Entry& old : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (old.key != Entry{}.key) make_room(old.key) = old;
    }
  }
  const Root key = root & (masks_[root >> shift_ & index_mask_] |= deciding_bits);
  Entry& entry = make_room(key);
  entry = {key, step, flips.size() == 1 ? flips.front() : flips_.size(), id, flips.size() == 1};
  if (!entry.has_one_path) flips_.insert(flips_.end(), flips.begin(), flips.end());
  return entry;
}

}  // namespace heddle
