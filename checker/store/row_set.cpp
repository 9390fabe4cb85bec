#include "checker/store/row_set.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>
#include <utility>

namespace heddle {

void RowSet::add(std::span<const std::int64_t> row) {
  assert(!row.empty() && (width_ == 0 || width_ == row.size()));
  width_ = row.size();
  // Repeats are dropped whenever the rows have doubled.
  if (cells_.size() >= 2 * sorted_ + 4096 * width_) compact();
  cells_.insert(cells_.end(), row.begin(), row.end());
}

void RowSet::merge(RowSet other) {
  if (cells_.size() < other.cells_.size()) std::swap(*this, other);
  cells_.insert(cells_.end(), other.cells_.begin(), other.cells_.end());
}

std::vector<std::int64_t> RowSet::take() {
  compact();
  sorted_ = 0;
  return std::exchange(cells_, {});
}

void RowSet::compact() {
  if (cells_.empty()) return;
  const auto row = [&](std::uint32_t index) { return std::span(cells_).subspan(index * width_, width_); };
  const auto precedes = [&](std::uint32_t a, std::uint32_t b) {
    return std::ranges::lexicographical_compare(row(a), row(b));
  };
  std::vector<std::uint32_t> order(cells_.size() / width_);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, precedes);

  // Follow each cycle of the order, so that the rows need no second array.
  for (std::uint32_t start = 0; start < order.size(); ++start) {
    std::uint32_t at = start;
    for (; order[at] != start; at = std::exchange(order[at], at))
      std::ranges::swap_ranges(row(at), row(order[at]));
    order[at] = at;
  }
  std::uint32_t kept = 1;
  for (std::uint32_t index = 1; index < order.size(); ++index) {
    if (std::ranges::equal(row(index), row(kept - 1))) continue;
    if (index != kept) std::ranges::copy(row(index), row(kept).begin());
    ++kept;
  }
  cells_.resize(sorted_ = kept * width_);
}

}  // namespace heddle
