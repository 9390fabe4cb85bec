#include "checker/store/state_store.hpp"

#include <algorithm>
#include <utility>

namespace heddle {
namespace {

constexpr std::size_t block = 4096;

}  // namespace

StateStore::StateStore(LayoutHints hints, Words first, std::size_t shards)
    : hints_(std::move(hints)), shards_(shards) {
  ranges_.add(first);
  tree_ = std::make_unique<Tree>(Layout(hints_, ranges_));
  const Root root = packer()->pack(first);
  insert(RootSet::shard_of(root, shards), {&root, 1});
  close_wave();
}

void StateStore::close_wave() {
  for (Shard& shard : shards_) {
    log_.append(shard.fresh);
    shard.fresh.clear();
  }
  tree_->reclaim();
}

void StateStore::repack() {
  const std::unique_ptr<Packer> reader = packer();
  // The newest states hold the newest values. They lie shard by shard, so any few are a fair sample.
  std::vector<Root> roots(std::min(log_.size(), 4 * block));
  log_.read(log_.size() - roots.size(), roots);
  for (const Root root : roots) ranges_.add(reader->unpack(root));

  auto tree = std::make_unique<Tree>(Layout(hints_, ranges_));
  Packer writer(*tree);
  RootLog log;
  shards_ = std::vector<Shard>(shards_.size());
  std::vector<std::vector<Root>> sorted(shards_.size());
  for (std::size_t first = 0; first < log_.size(); first += roots.size()) {
    roots.resize(std::min(4 * block, log_.size() - first));
    log_.read(first, roots);
    for (Root& root : roots) {
      root = writer.pack(reader->unpack(root));
      // The next state is likely to have more in common with this one than with the last base.
      writer.unpack(root);
      sorted[RootSet::shard_of(root, shards_.size())].push_back(root);
    }
    log.append(roots);
    for (std::size_t shard = 0; shard < shards_.size(); ++shard) {
      insert(shard, sorted[shard]);
      sorted[shard].clear();
      shards_[shard].fresh.clear();
    }
    tree->reclaim();
  }
  log_ = std::move(log);
  tree_ = std::move(tree);
}

}  // namespace heddle
