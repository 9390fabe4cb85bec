#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "checker/store/census.hpp"

namespace heddle {

/// How a state is packed into a tree of 64-bit nodes. A field of a node holds a cell or a child's id:
///
///     root   0| id of left (31)    | id of right (31)   |
///     left   0| thread | a[0] | b[0] | thread | a[1] | b[1] |
///
/// A group of cells that is filled in few ways gets a small node of its own, whose id is narrow.
/// A node with a value that does not fit its field *escapes*: its top bit is set, and the rest is the id
/// of the plain vector of its values. So any 32-bit value can be stored under any layout.
struct Layout {
  static constexpr unsigned node_bits = 63;

  struct Field {
    Word bias = 0;  ///< The field holds its value minus this.
    Word mask = 0;
    std::uint32_t node = 0;
    std::uint32_t shift = 0;
  };

  /// Fits the fields to the values seen so far, with room to spare.
  explicit Layout(const Census& census);

  /// The field for the id of the cells past `cell_count`. It has no bits, so any such cell escapes.
  [[nodiscard]] std::uint32_t tail_field() const { return cell_count; }
  [[nodiscard]] std::uint32_t field_of_node(std::uint32_t node) const { return cell_count + 1 + node; }
  [[nodiscard]] std::uint32_t root() const { return static_cast<std::uint32_t>(nodes.size() - 1); }

  std::uint32_t cell_count = 0;
  std::vector<Field> fields;                      ///< By address; then the tail; then by child node.
  std::vector<std::vector<std::uint32_t>> nodes;  ///< The fields of each; children come before parents.
  /// By node and by bit: which of its fields has that bit.
  std::vector<std::array<std::uint8_t, 64>> field_at_bit;
};

}  // namespace heddle
