#pragma once

#include <array>
#include <bit>

#include "checker/history/history.hpp"
#include "checker/store/interner.hpp"

namespace heddle::history {

/// Arrays of words as binary tries that share their nodes. A change costs the depth, however much a
/// container holds, and equal arrays have the same root. The root of all zeros is 0.
class Arrays {
 public:
  explicit Arrays(std::size_t length) : depth_(static_cast<unsigned>(std::bit_width(length))) {}

  struct Entry {
    Index position = 0;
    Word word = 0;
  };

  [[nodiscard]] Word get(Word root, Index position) const {
    for (unsigned level = depth_; level-- > 0;) root = children(root)[position >> level & 1U];
    return root;
  }
  [[nodiscard]] Word set(Word root, Entry entry) { return set(root, entry, depth_); }

  /// The first or the last entry that is not 0. There must be one.
  [[nodiscard]] Entry outermost(Word root, bool last) const {
    Index position = 0;
    for (unsigned level = 0; level < depth_; ++level) {
      const std::array<Word, 2> pair = children(root);
      const Index side = (last ? pair[1] != 0 : pair[0] == 0) ? 1 : 0;
      position = 2 * position + side;
      root = pair[side];
    }
    return {position, root};
  }

  /// The first position at which two arrays differ. There must be one.
  [[nodiscard]] Index first_difference(Word one, Word other) const {
    Index position = 0;
    for (unsigned level = 0; level < depth_; ++level) {
      const Index side = children(one)[0] == children(other)[0] ? 1 : 0;
      position = 2 * position + side;
      one = children(one)[side];
      other = children(other)[side];
    }
    return position;
  }

  /// Whether no word of one array is greater than the other's at the same position.
  [[nodiscard]] bool is_at_most(Word one, Word other) const { return is_at_most(one, other, depth_); }

 private:
  [[nodiscard]] bool is_at_most(Word one, Word other, unsigned level) const {
    if (one == 0 || one == other) return true;
    if (level == 0 || other == 0) return one <= other;
    const std::array<Word, 2> ones = children(one);
    const std::array<Word, 2> others = children(other);
    return is_at_most(ones[0], others[0], level - 1) && is_at_most(ones[1], others[1], level - 1);
  }

  [[nodiscard]] std::array<Word, 2> children(Word node) const {
    const std::uint64_t pair = node == 0 ? 0 : nodes_[node];
    return {static_cast<Word>(pair >> 32U), static_cast<Word>(pair)};
  }

  Word set(Word node, Entry entry, unsigned level) {
    if (level == 0) return entry.word;
    std::array<Word, 2> pair = children(node);
    Word& child = pair[entry.position >> (level - 1) & 1U];
    child = set(child, entry, level - 1);
    return (pair[0] | pair[1]) == 0 ? 0 : nodes_.intern(std::uint64_t{pair[0]} << 32U | pair[1]);
  }

  unsigned depth_;
  PackedSet nodes_;
};

}  // namespace heddle::history
