#pragma once

#include <cstddef>
#include <vector>

#include "checker/cluster/message.hpp"
#include "checker/store/tree.hpp"

namespace heddle::cluster {

/// Cuts the roots of one layout into *parts* of a few bits, each of which decides some cells. Parts take few
/// values, so what each value means can be kept in a table, and a state need not be unpacked to be sent.
class Partition {
 public:
  struct Part {
    Root bits = 0;
    std::vector<Word> cells;
    unsigned shift = 0;
    std::size_t first_place = 0;

    /// In a table that all parts share.
    [[nodiscard]] std::size_t place_of(Root root) const { return first_place + ((root & bits) >> shift); }
  };

  /// One with no parts.
  Partition() = default;
  /// It has none either if a field of the root is too wide, or if the states are too long.
  explicit Partition(const Packer& packer);
  explicit Partition(Reader message);
  [[nodiscard]] Message message() const;

  [[nodiscard]] const std::vector<Part>& parts() const { return parts_; }
  [[nodiscard]] std::size_t places() const { return places_; }
  [[nodiscard]] std::size_t cell_count() const { return cell_count_; }
  /// Whether the parts of a root decide all of its state.
  [[nodiscard]] bool covers(Root root, const State& state) const {
    return (root & Packer::escape_bit) == 0 && state.size() <= cell_count_;
  }

 private:
  void add(Root bits, std::vector<Word> cells);

  std::vector<Part> parts_;
  std::size_t places_ = 0;
  std::size_t cell_count_ = 0;
};

}  // namespace heddle::cluster
