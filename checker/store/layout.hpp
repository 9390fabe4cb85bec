#pragma once

#include <cstdint>
#include <vector>

#include "checker/store/word.hpp"

namespace heddle {

/// What the owner of the states can say of them beforehand. It affects speed and size, never exactness.
struct LayoutHints {
  struct Cell {
    Address address = 0;
    unsigned group = 0;   ///< Cells that change together, and so should not be parted.
    unsigned family = 0;  ///< Cells that take like values, such as those of one array.
    bool is_flag = false;
  };
  /// The cells that every state has, those of a group side by side.
  std::vector<Cell> cells;
};

/// The least and the greatest value, read as signed, that each cell has been seen with.
class Ranges {
 public:
  struct Range {
    std::int32_t low = 0;
    std::int32_t high = 0;
  };

  void add(Words state);
  [[nodiscard]] const std::vector<Range>& cells() const { return cells_; }

 private:
  std::vector<Range> cells_;
};

/// How a state is packed into a tree of 64-bit nodes. A field of a node holds a cell or a child's id:
///
///     root   0| id of left (31)    | id of right (31)   |
///     left   0| thread | a[0] | b[0] | thread | a[1] | b[1] |
///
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
  Layout(const LayoutHints& hints, const Ranges& ranges);

  /// The field for the id of the cells past `cell_count`. It has no bits, so any such cell escapes.
  [[nodiscard]] std::uint32_t tail_field() const { return cell_count; }
  [[nodiscard]] std::uint32_t field_of_node(std::uint32_t node) const { return cell_count + 1 + node; }
  [[nodiscard]] std::uint32_t root() const { return static_cast<std::uint32_t>(nodes.size() - 1); }

  std::uint32_t cell_count = 0;
  std::vector<Field> fields;                      ///< By address; then the tail; then by child node.
  std::vector<std::vector<std::uint32_t>> nodes;  ///< The fields of each; children come before parents.
};

}  // namespace heddle
