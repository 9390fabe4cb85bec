#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "checker/store/memory.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// One shard of the visited states: an exact set of roots, 9.4 to 11.8 bytes each. One worker at a time
/// owns it, so it needs no atomic operation and grows without stopping the others.
class alignas(64) RootSet {
 public:
  /// No state has this root.
  static constexpr Root known = ~Root{0};

  /// The shard, out of a power of two, that a root belongs to.
  [[nodiscard]] static std::size_t shard_of(Root root, std::size_t shards) {
    return hash(root) & (shards - 1);
  }

  /// Puts `known` in place of those that were there already. Many at once let the cache misses overlap.
  void insert(std::span<Root> roots);

 private:
  /// One cache line, filled from the front. A slot holds its root plus 1, or 0.
  using Bucket = std::array<Root, 8>;

  [[nodiscard]] std::size_t home(Root root) const { return (hash(root) >> 32U) * buckets_ >> 32U; }
  bool insert(Root root, std::size_t bucket);
  void grow();

  Pages table_;
  std::size_t buckets_ = 0;
  std::size_t room_ = 0;  ///< How many roots fit before it must grow.
  std::size_t size_ = 0;
};

}  // namespace heddle
