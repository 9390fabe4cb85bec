#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "checker/machine/step.hpp"
#include "checker/machine/thread.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// The steps of one thread, or the values of one function, by the bits of a root that decide them.
///
/// The thread's own field of the root picks a mask, which holds all bits that a step from there has ever
/// depended on. The root under that mask is the key. A mask only grows, so an entry never becomes wrong: a
/// root that has its key under the larger mask has it under the smaller one too.
class RootCache {
 public:
  struct Entry {
    Root key = ~Root{0};
    const Step* step = nullptr;  ///< Null if the thread has ended.
    Root flip = 0;               ///< Of its only path, or else where those of its paths start in `flips_`.
    ThreadId id = ended_thread;
    bool has_one_path = false;
    mutable std::uint16_t profile = 0;  ///< For a `Shortcut` to fill in.
  };

  /// `own_field` is the mask of the thread's field, and 0 for a function.
  RootCache(Root own_field, std::size_t most_entries);

  [[nodiscard]] const Entry* find(Root root) const {
    const Root key = root & mask_of(root);
    const std::size_t home = scramble(key) >> place_shift_;
    const Entry& entry = entries_[home ^ std::size_t{entries_[home].key != key}];
    return entry.key == key ? &entry : nullptr;
  }
  void prefetch(Root root) const {
    heddle::prefetch(&entries_[scramble(root & mask_of(root)) >> place_shift_]);
  }
  [[nodiscard]] std::size_t bytes() const { return entries_.size() * sizeof(Entry); }
  [[nodiscard]] Root mask_of(Root root) const { return masks_[root >> shift_ & index_mask_]; }
  [[nodiscard]] const Root* flips(const Entry& entry) const {
    return entry.has_one_path ? &entry.flip : flips_.data() + entry.flip;
  }

  /// It may move or replace any other entry.
  const Entry& add(Root root, Root deciding_bits, ThreadId id, const Step* step, std::span<const Root> flips);
  void clear();

 private:
  Entry& make_room(Root key);

  std::vector<Root> masks_;
  std::vector<Entry> entries_;  ///< A key lies in its home, or in the place beside that.
  unsigned shift_;
  unsigned place_shift_;
  Root index_mask_;
  std::vector<Root> flips_;
  std::size_t most_entries_;
  std::size_t added_ = 0;  ///< Since the table last grew.
};

}  // namespace heddle
