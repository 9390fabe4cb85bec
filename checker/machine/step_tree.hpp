#pragma once

#include <cstddef>
#include <memory_resource>
#include <span>
#include <vector>

#include "checker/machine/step.hpp"

namespace heddle {

/// Finished steps, filed by the values that they have read. It is a forest of decision trees: each node
/// names the cell to read next, and has a small table from the values seen there to the nodes below.
class StepTree {
 public:
  /// The step in the tree `root` that fits `first`, which is its first input, and then the state.
  /// It calls `visit` with each cell that it looks at.
  template <class Visit>
  [[nodiscard]] const Step* find(std::size_t root, Word first, const State& state, Visit visit) const {
    const Node* node = root < roots_.size() ? child(roots_[root], first) : nullptr;
    const Word* const cells = state.data();
    while (node != nullptr && node->address != leaf) {
      visit(Address{node->address});
      const Word value = cells[node->address];
      const Node& usual = node->table()[home(value) & node->mask()];
      node = usual.value == value ? &usual : child(*node, value);
    }
    return node != nullptr ? static_cast<const Step*>(node->below) : nullptr;
  }
  [[nodiscard]] const Step* find(std::size_t root, Word first, const State& state) const {
    return find(root, first, state, [](Address /*cell*/) {});
  }

  /// Files a copy of a step that `find` does not have.
  const Step& add(std::size_t root, Word first, std::span<const Change> inputs, const Step& step);
  void clear();
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  static constexpr Word leaf = (1U << 27U) - 1;

  /// A vacant place looks like a leaf without a step.
  struct Node {
    Word value = 0;  ///< That its parent has read.
    Word address : 27 = leaf;
    Word table_bits : 5 = 0;
    void* below = nullptr;  ///< A table of nodes, or the step of a leaf.

    [[nodiscard]] Node* table() const { return static_cast<Node*>(below); }
    [[nodiscard]] Word mask() const { return (Word{1} << table_bits) - 1; }
  };

  /// Neighbouring values, the usual kind, get neighbouring places.
  [[nodiscard]] static Word home(Word value) { return value + (value >> 9U) + (value >> 18U); }

  [[nodiscard]] static Node* child(const Node& parent, Word value) {
    for (Word probe = 0; parent.below != nullptr && probe <= parent.mask(); ++probe) {
      Node& node = parent.table()[(home(value) + probe) & parent.mask()];
      if (node.below == nullptr) break;
      if (node.value == value) return &node;
    }
    return nullptr;
  }

  Node& vacancy(Node& parent, Word value);
  template <class T>
  std::span<T> keep(std::span<const T> items);

  std::vector<Node> roots_;
  std::pmr::monotonic_buffer_resource memory_;
  std::size_t bytes_ = 0;
};

}  // namespace heddle
