#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "checker/store/memory.hpp"
#include "checker/store/word.hpp"

namespace heddle::liveness {

/// The number of a state.
using Node = std::uint32_t;
inline constexpr Node no_node = UINT32_MAX;

/// Numbers roots in order of arrival, in 15 to 23 bytes each. Workers may `find` at once while none adds.
class Numbering {
 public:
  Numbering();

  [[nodiscard]] std::size_t size() const { return size_; }
  void prefetch(Root root) const {
    const std::uint64_t code = hash(root);
    const Shard& shard = shards_[code % shards_.size()];
    __builtin_prefetch(shard.table.as<Bucket>() + shard.home(code));
  }
  /// Gives `no_node` for a root that is not there.
  [[nodiscard]] Node find(Root root) const;
  /// Gives a new root the number `size()`.
  Node add(Root root);
  /// By number.
  [[nodiscard]] std::vector<Root> roots() const;

 private:
  /// One cache line, filled from the front.
  struct Bucket {
    std::array<Root, 5> roots;
    std::array<Node, 5> nodes;
    std::uint32_t count;

    void append(Root root, Node node) {
      roots[count] = root;
      nodes[count++] = node;
    }
  };
  struct Found {
    Node node;
    Bucket* bucket;  ///< That it is in, or belongs in.
  };
  /// Each grows alone, so there are never two copies of the whole table.
  struct Shard {
    Pages table;
    std::size_t buckets = 0;
    std::size_t room = 0;  ///< How many more fit before it must grow.

    [[nodiscard]] std::size_t home(std::uint64_t code) const { return (code >> 32U) * buckets >> 32U; }
    [[nodiscard]] Found locate(Root root, std::uint64_t code) const;
    void grow();
  };

  std::array<Shard, 16> shards_;
  std::size_t size_ = 0;
};

}  // namespace heddle::liveness
