#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "checker/store/root_set.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// The roots that one worker finds in one wave, sorted by shard. It remembers their order, since states
/// that are found together are alike, and expanding them together spares the caches.
class Batch {
 public:
  explicit Batch(std::size_t shards) : by_shard_(shards), recent_(recent_size, RootSet::known) {}

  void add(Root root) {
    staged_[staged_count_] = root;
    staged_count_ +=
        static_cast<std::size_t>(std::exchange(recent_[cache_place(root, recent_bits)], root) != root);
    if (staged_count_ == staged_.size()) flush();
  }
  /// Call it after the last `add`.
  void flush();

  [[nodiscard]] std::span<Root> of_shard(std::size_t shard) { return by_shard_[shard]; }

  /// After each shard has taken its roots: leaves those that were new in `fresh`, and is empty again.
  void gather();
  [[nodiscard]] std::span<const Root> fresh() const { return fresh_; }

 private:
  static constexpr unsigned recent_bits = 13;
  static constexpr std::size_t recent_size = std::size_t{1} << recent_bits;

  std::array<Root, 256> staged_{};
  std::size_t staged_count_ = 0;
  std::vector<std::vector<Root>> by_shard_;
  std::vector<std::uint16_t> order_;  ///< The shard of each root.
  std::vector<Root> recent_;          ///< Some roots that were added before. Most repeats come soon.
  std::vector<const Root*> cursors_;
  std::vector<Root> fresh_;
};

}  // namespace heddle
