#pragma once

#include <cstddef>
#include <span>

#include "checker/platform/memory.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// One shard of the visited states: an exact set of roots. One worker at a time owns it, so it needs no
/// atomic operation and grows without stopping the others.
///
/// It is a hash table whose buckets are cache lines, filled from the front. A *wide* slot holds a whole root,
/// which costs 9.4 to 11.8 bytes a state. If few bits of the roots vary, slots are *narrow*, at 5 to 7.5
/// bytes a state. The varying bits are then scrambled one to one, the bucket follows from the top of that
/// code, and the slot need only hold the bottom:
///
///     code   | picks the bucket     |
///                         | 31 bits in the slot |
class alignas(64) RootSet {
 public:
  /// No state has this root.
  static constexpr Root known = ~Root{0};

  /// Puts `known` in place of those that were there already. Many at once let the cache misses overlap.
  void insert(std::span<Root> roots);
  [[nodiscard]] bool is_narrow() const { return table_.is_narrow; }

  /// With `false`, this set keeps to the instructions that every processor has.
  bool uses_vectors = true;

 private:
  struct Table {
    Pages slots;
    std::size_t buckets = 0;
    std::size_t room = 0;  ///< How many roots fit before it must grow.
    Root varying = 0;      ///< The bits in which the roots differ from `first_`.
    bool is_narrow = false;
  };

  template <class Processor>
  void insert_with(std::span<Root> roots);
  template <class Slots>
  std::size_t fill(std::span<Root> roots);
  template <class Processor>
  void rebuild(std::size_t buckets, Root varying);
  void insert_with_vectors(std::span<Root> roots);

  Table table_;
  std::size_t size_ = 0;
  Root first_ = 0;
};

}  // namespace heddle
