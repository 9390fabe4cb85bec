#include "checker/store/root_map.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

namespace heddle {

// Comparing all slots is faster than stopping early, since the branches could not be predicted.
inline RootMap::Slot RootMap::locate(Root root) const {
  for (std::size_t at = home(root);; at = at + 1 == buckets_ ? 0 : at + 1) {
    Bucket& bucket = table_.as<Bucket>()[at];
    unsigned places = 1U << bucket.count;
#pragma GCC unroll 5
    for (unsigned i = 0; i < bucket.roots.size(); ++i)
      places |= static_cast<unsigned>(bucket.roots[i] == root) << i;
    const auto index = static_cast<std::uint32_t>(std::countr_zero(places));
    if (index < bucket.roots.size()) return {&bucket, index};
  }
}

void RootMap::reserve(std::size_t roots) {
  while (room_ < roots) grow();
  fresh_.resize(std::max(fresh_.size(), roots));
  fresh_count_ = 0;
}

std::size_t RootMap::insert(std::span<const Root> roots, std::span<Node> nodes, Node first) {
  constexpr std::size_t lookahead = 12;
  assert(roots.size() <= room_);
  const auto fetch = [&](std::size_t i) {
    const Bucket* const bucket = table_.as<Bucket>() + home(roots[i]);
    prefetch(bucket);
    prefetch(bucket + 1);
  };
  for (std::size_t i = 0; i < std::min(lookahead, roots.size()); ++i) fetch(i);
  std::size_t added = 0;
  for (std::size_t i = 0; i < roots.size(); ++i) {
    if (i + lookahead < roots.size()) fetch(i + lookahead);
    const auto [bucket, index] = locate(roots[i]);
    const bool is_new = index == bucket->count;
    bucket->roots[index] = roots[i];
    nodes[i] = bucket->nodes[index] = is_new ? first + static_cast<Node>(i) : bucket->nodes[index];
    bucket->count += static_cast<std::uint32_t>(is_new);
    fresh_[fresh_count_ + added] = &bucket->nodes[index];
    added += static_cast<std::size_t>(is_new);
  }
  fresh_count_ += added;
  room_ -= added;
  return added;
}

void RootMap::renumber(Node first, std::span<const Node> numbers) {
  for (Node* const node : std::span(fresh_).first(fresh_count_)) *node = numbers[*node - first];
}

void RootMap::grow() {
  constexpr std::size_t max_load_percent = 85;
  const std::size_t wanted = buckets_ + buckets_ / (buckets_ < 2048 ? 1 : 4) + 8;
  const Pages old = std::exchange(table_, Pages(wanted * sizeof(Bucket)));
  const std::span<const Bucket> old_buckets(old.as<Bucket>(), std::exchange(buckets_, wanted));
  room_ = buckets_ * Bucket().roots.size() * max_load_percent / 100;
  for (const Bucket& from : old_buckets) {
    for (std::size_t i = 0; i < from.count; ++i) {
      std::size_t at = home(from.roots[i]);
      while (table_.as<Bucket>()[at].count == from.roots.size()) at = at + 1 == buckets_ ? 0 : at + 1;
      Bucket& to = table_.as<Bucket>()[at];
      to.roots[to.count] = from.roots[i];
      to.nodes[to.count++] = from.nodes[i];
    }
    room_ -= from.count;
  }
}

}  // namespace heddle
