#include "checker/store/root_set.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace heddle {
namespace {

constexpr std::size_t max_load_percent = 85;
/// Up to here a shard doubles; from here on it grows by a quarter, to waste less.
constexpr std::size_t small_buckets = 2048;
constexpr std::size_t lookahead = 16;

}  // namespace

// Counting without a branch for each slot is faster than stopping early: the branches would be guesses.
inline bool RootSet::insert(Root root, std::size_t bucket) {
  const Root stored = root + 1;
  for (;; bucket = bucket + 1 == buckets_ ? 0 : bucket + 1) {
    Bucket& slots = table_.as<Bucket>()[bucket];
    std::size_t equal = 0;
#pragma GCC unroll 8
    for (const Root slot : slots) equal += static_cast<std::size_t>(slot == stored);
    if (equal != 0) return false;
    if (slots.back() != 0) continue;
    std::size_t taken = 0;
#pragma GCC unroll 8
    for (const Root slot : slots) taken += static_cast<std::size_t>(slot != 0);
    slots[taken] = stored;
    return true;
  }
}

void RootSet::insert(std::span<Root> roots) {
  std::array<std::size_t, lookahead> homes{};
  const auto fetch = [&](std::size_t i) {
    if (i >= roots.size()) return;
    const Bucket* const bucket = table_.as<Bucket>() + (homes[i % lookahead] = home(roots[i]));
    __builtin_prefetch(bucket);
    __builtin_prefetch(bucket + 1);
  };
  for (std::size_t i = 0; i < roots.size();) {
    if (size_ >= room_) grow();
    for (std::size_t ahead = 0; ahead < lookahead; ++ahead) fetch(i + ahead);
    for (; i < roots.size() && size_ < room_; ++i) {
      const bool is_new = insert(roots[i], homes[i % lookahead]);
      size_ += static_cast<std::size_t>(is_new);
      roots[i] = is_new ? roots[i] : known;
      fetch(i + lookahead);
    }
  }
}

// `home` keeps the order of hashes, so this reads and writes both tables from front to back.
void RootSet::grow() {
  const std::size_t buckets =
      buckets_ < small_buckets ? std::max<std::size_t>(2 * buckets_, 16) : buckets_ + buckets_ / 4;
  const Pages old = std::exchange(table_, Pages(buckets * sizeof(Bucket)));
  const std::span<const Bucket> old_buckets(old.as<Bucket>(), std::exchange(buckets_, buckets));
  room_ = buckets * Bucket().size() * max_load_percent / 100;
  std::vector<std::uint8_t> taken(buckets);
  for (const Bucket& slots : old_buckets) {
    for (const Root stored : slots) {
      if (stored == 0) break;
      std::size_t bucket = home(stored - 1);
      while (taken[bucket] == slots.size()) bucket = bucket + 1 == buckets ? 0 : bucket + 1;
      table_.as<Bucket>()[bucket][taken[bucket]++] = stored;
    }
  }
}

}  // namespace heddle
