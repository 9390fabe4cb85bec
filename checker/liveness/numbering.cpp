#include "checker/liveness/numbering.hpp"

#include <bit>
#include <span>
#include <utility>

#include "checker/result/watch.hpp"

namespace heddle::liveness {

Numbering::Numbering() {
  for (Shard& shard : shards_) shard.grow();
}

// Comparing all slots is faster than stopping early: the branches would be guesses.
inline Numbering::Found Numbering::Shard::locate(Root root, std::uint64_t code) const {
  for (std::size_t at = home(code);; at = at + 1 == buckets ? 0 : at + 1) {
    Bucket& bucket = table.as<Bucket>()[at];
    unsigned equal = 0;
#pragma GCC unroll 5
    for (unsigned i = 0; i < bucket.roots.size(); ++i)
      equal |= static_cast<unsigned>(bucket.roots[i] == root) << i;
    equal &= (1U << bucket.count) - 1;
    if (equal != 0) return {bucket.nodes[static_cast<std::size_t>(std::countr_zero(equal))], &bucket};
    if (bucket.count < bucket.roots.size()) return {no_node, &bucket};
  }
}

Node Numbering::find(Root root) const {
  const std::uint64_t code = hash(root);
  return shards_[code % shards_.size()].locate(root, code).node;
}

Node Numbering::add(Root root) {
  const std::uint64_t code = hash(root);
  Shard& shard = shards_[code % shards_.size()];
  const Found found = shard.locate(root, code);
  if (found.node != no_node) return found.node;
  if (size_ == no_node) throw Stopped(Stop::Size, "the limit of 4 billion states for liveness was reached");
  found.bucket->append(root, static_cast<Node>(size_));
  if (--shard.room == 0) shard.grow();
  return static_cast<Node>(size_++);
}

void Numbering::Shard::grow() {
  constexpr std::size_t max_load_percent = 85;
  const std::size_t wanted = buckets + buckets / 2 + 16;
  const Pages old = std::exchange(table, Pages(wanted * sizeof(Bucket)));
  const std::span<const Bucket> old_buckets(old.as<Bucket>(), std::exchange(buckets, wanted));
  room = buckets * Bucket().roots.size() * max_load_percent / 100;
  for (const Bucket& from : old_buckets) {
    for (std::size_t i = 0; i < from.count; ++i) {
      std::size_t at = home(hash(from.roots[i]));
      while (table.as<Bucket>()[at].count == from.roots.size()) at = at + 1 == buckets ? 0 : at + 1;
      table.as<Bucket>()[at].append(from.roots[i], from.nodes[i]);
    }
    room -= from.count;
  }
}

std::vector<Root> Numbering::roots() const {
  std::vector<Root> all(size_);
  for (const Shard& shard : shards_) {
    for (const Bucket& bucket : std::span(shard.table.as<Bucket>(), shard.buckets)) {
      for (std::size_t i = 0; i < bucket.count; ++i) all[bucket.nodes[i]] = bucket.roots[i];
    }
  }
  return all;
}

}  // namespace heddle::liveness
