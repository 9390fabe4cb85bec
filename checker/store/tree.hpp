#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "checker/store/interner.hpp"
#include "checker/store/layout.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// The nodes below the roots, under one layout. Workers share it, each through a `Packer` of its own.
class Tree {
 public:
  explicit Tree(Layout layout);

  [[nodiscard]] bool has_subtrees() const { return layout_.root() != 0; }
  /// See `Interner::reclaim`.
  void reclaim();

 private:
  friend class Packer;

  static constexpr std::uint32_t shared_tables = 8;

  /// The first nodes have a table each, so that their ids stay small.
  PackedSet& table(std::uint32_t node) {
    return tables_[node < Census::most_groups ? node : Census::most_groups + node % shared_tables];
  }

  std::vector<PackedSet> tables_;
  VectorSet escaped_;
  Layout layout_;
};

/// Turns roots into states and back: equal states, and only they, get equal roots. It remembers the state
/// that it last unpacked, its *base*, and redoes only the nodes in which another state differs from that.
class Packer {
 public:
  /// Set in a root, or a node, whose values do not fit its fields.
  static constexpr std::uint64_t escape_bit = std::uint64_t{1} << Layout::node_bits;

  explicit Packer(Tree& tree);

  /// Makes this state the base. The caller may change it, but must put it back before the next call.
  State& unpack(Root root);

  [[nodiscard]] Root pack(Words state);
  /// The base after `changes`, which keep its length and name no address twice.
  [[nodiscard]] Root pack(std::span<const Change> changes);

  /// The bits that decide a cell in any root without `escape_bit`, or else `escape_bit`.
  [[nodiscard]] Root bits_of(Word cell) const;
  /// How often a value did not fit its field. Many call for a new layout.
  [[nodiscard]] std::size_t escapes() const { return escapes_; }

 private:
  friend class Repacker;

  static constexpr unsigned recent_bits = 12;

  struct Recent {
    std::uint64_t packed = 0;
    std::uint32_t node = ~0U;
    Word id = 0;
  };

  Word intern(std::uint32_t node, std::uint64_t packed) {
    Recent& recent = recent_[cache_place(packed ^ std::uint64_t{node} << 40U, recent_bits)];
    if (((recent.packed ^ packed) | (recent.node ^ node)) != 0) [[unlikely]] {
      recent = {packed, node, tree_.table(node).intern(packed)};
    }
    return recent.id;
  }
  void unpack_node(std::uint32_t node, std::uint64_t packed);
  Root pack_fields(std::span<const Change> fields);
  Root pack_with_escapes(std::span<const Change> fields);
  std::uint64_t pack_dirty_nodes(std::uint32_t node);
  std::uint64_t pack_node(std::uint32_t node);

  Tree& tree_;
  const Layout& layout_;
  State state_;
  Word in_step_ = 0;                    ///< So many cells of `state_` are kept equal to `values_`.
  std::vector<Word> values_;            ///< Of the base, by field.
  std::vector<std::uint64_t> nodes_;    ///< Of the base, packed.
  std::vector<std::uint64_t> flips_;    ///< By node: the bits in which a state differs. 0 between calls.
  std::vector<std::uint8_t> is_dirty_;  ///< By node: whether a state differs below it. 0 between calls.
  std::size_t escaped_nodes_ = 0;       ///< In the base.
  std::size_t escapes_ = 0;

  std::vector<Recent> recent_{std::size_t{1} << recent_bits};  ///< Spares most visits to the shared tables.
  std::vector<Change> difference_;
  std::vector<Change> undo_;
  /// If there is one, `unpack` lists there what it changes.
  std::vector<Change>* unpacked_changes_ = nullptr;
  std::vector<Word> plain_;
};

/// Gives the root that a state has in another tree, at the cost of what it differs in from the last.
class Repacker {
 public:
  Repacker(Tree& from, Tree& to) : reader_(from), writer_(to) {}

  [[nodiscard]] Root operator()(Root old);

 private:
  Packer reader_;
  Packer writer_;
  std::vector<Change> changes_;
  bool has_fitted_ = false;  ///< Each cell of the last state had a field in both layouts.
};

}  // namespace heddle
