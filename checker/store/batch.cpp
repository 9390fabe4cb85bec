#include "checker/store/batch.hpp"

#include <bit>
#include <cassert>
#include <numeric>

namespace heddle {

void Batch::sort_by_shard(std::size_t shards) {
  assert(std::has_single_bit(shards) && shards > 1);
  const auto bits = static_cast<unsigned>(std::countr_zero(shards));
  if (sorted_.size() < size_) {
    sorted_.resize(roots_.size());
    places_.resize(roots_.size());
  }
  starts_.assign(shards + 2, 0);
  const std::span<const Root> roots = std::span(roots_).first(size_);
  std::uint32_t* const places = places_.data();
  std::uint32_t* const starts = starts_.data();
  for (std::size_t i = 0; i < roots.size(); ++i) {
    // The factor differs from those within a shard, or each shard would use only a part of its table.
    places[i] = static_cast<std::uint32_t>(roots[i] * 0xD6E8'FEB8'6659'FD93U >> (64U - bits));
    ++starts[places[i] + 2];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::size_t i = 0; i < roots.size(); ++i) sorted_[places[i] = starts[places[i] + 1]++] = roots[i];
}

}  // namespace heddle
