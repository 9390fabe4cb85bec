#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace heddle {

/// A set of rows of numbers, all of one width, in one array.
class RowSet {
 public:
  void add(std::span<const std::int64_t> row);
  void merge(RowSet other);
  /// The rows one after another, sorted, and each once. It leaves the set empty.
  [[nodiscard]] std::vector<std::int64_t> take();

 private:
  void compact();

  std::size_t width_ = 0;
  std::vector<std::int64_t> cells_;
  std::size_t sorted_ = 0;  ///< So many cells at the front are those of distinct rows in order.
};

}  // namespace heddle
