#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "checker/platform/memory.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// One shard of the visited states, for a search that keeps its edges: a map from roots to the numbers of
/// their states, at 15 to 19 bytes each. One worker at a time owns it.
class alignas(64) RootMap {
 public:
  /// Starts a round of insertions, of so many roots in all.
  void reserve(std::size_t roots);
  /// Gives each root its number in `nodes`. A new one gets `first` plus its index. Says how many are new.
  std::size_t insert(std::span<const Root> roots, std::span<Node> nodes, Node first);
  /// Ends the round. A root that is new in it, with the number `first + i`, gets `numbers[i]` instead.
  void renumber(Node first, std::span<const Node> numbers);

 private:
  /// One cache line, filled from the front.
  struct Bucket {
    std::array<Root, 5> roots;
    std::array<Node, 5> nodes;
    std::uint32_t count;
  };
  /// Where a root is, or else belongs.
  struct Slot {
    Bucket* bucket;
    std::uint32_t index;
  };

  [[nodiscard]] std::size_t home(Root root) const { return (scramble(root) >> 32U) * buckets_ >> 32U; }
  [[nodiscard]] Slot locate(Root root) const;
  void grow();

  Pages table_;
  std::vector<Node*> fresh_;  ///< Where the numbers of this round's new roots lie.
  std::size_t fresh_count_ = 0;
  std::size_t buckets_ = 0;
  std::size_t room_ = 0;  ///< How many more fit before it must grow.
};

}  // namespace heddle
