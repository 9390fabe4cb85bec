#include "checker/store/batch.hpp"

namespace heddle {

void Batch::flush() {
  const std::size_t first = order_.size();
  order_.resize(first + staged_count_);
  const std::size_t shards = by_shard_.size();
  for (std::uint16_t* shard = order_.data() + first;
       const Root root : std::span(staged_).first(staged_count_)) {
    *shard = static_cast<std::uint16_t>(RootSet::shard_of(root, shards));
    by_shard_[*shard++].push_back(root);
  }
  staged_count_ = 0;
}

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
