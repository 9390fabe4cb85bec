#include "checker/store/batch.hpp"

namespace heddle {

void Batch::gather() {
  cursors_.clear();
  for (const std::vector<Root>& roots : by_shard_) cursors_.push_back(roots.data());
  fresh_.resize(order_.size());
  std::size_t count = 0;
  for (const std::uint16_t shard : order_) {
    fresh_[count] = *cursors_[shard]++;
    count += static_cast<std::size_t>(fresh_[count] != RootSet::known);
  }
  fresh_.resize(count);
  order_.clear();
  for (std::vector<Root>& roots : by_shard_) roots.clear();
}

}  // namespace heddle
