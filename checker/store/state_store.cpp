#include "checker/store/state_store.hpp"

#include <algorithm>
#include <utility>

namespace heddle {
namespace {

constexpr std::size_t repacked_at_once = 16384;
constexpr std::size_t sample_runs = 256;
constexpr std::size_t sample_run_length = 64;

}  // namespace

StateStore::StateStore(LayoutHints hints, Words first, std::size_t shards)
    : census_(std::move(hints)), shards_(shards) {
  census_.add(first);
  tree_ = std::make_unique<Tree>(Layout(census_));
  Batch only = batch();
  only.add(packer()->pack(first));
  take(only, log_);
}

void StateStore::take(Batch& batch, RootLog& log) {
  for (std::size_t shard = 0; shard < shards_.size(); ++shard) insert(shard, batch);
  batch.gather();
  log.append(batch.fresh());
}

void StateStore::sample(Packer& reader, std::size_t first) {
  const std::size_t stride = std::max(sample_run_length, (log_.size() - first) / sample_runs);
  std::vector<Root> roots;
  for (; first < log_.size(); first += stride) {
    roots.resize(std::min(sample_run_length, log_.size() - first));
    log_.read(first, roots);
    for (const Root root : roots) census_.add(reader.unpack(root));
  }
}

void StateStore::repack() {
  const std::unique_ptr<Packer> reader = packer();
  // The newest states hold the newest values, and those that have not fitted.
  const std::size_t newest = log_.size() - log_.size() / 4;
  sample(*reader, 0);
  sample(*reader, newest);

  auto tree = std::make_unique<Tree>(Layout(census_));
  Packer writer(*tree);
  RootLog log;
  shards_ = std::vector<RootSet>(shards_.size());
  Batch repacked = batch();
  std::vector<Root> roots;
  for (std::size_t first = 0; first < log_.size(); first += roots.size()) {
    roots.resize(std::min(repacked_at_once, log_.size() - first));
    log_.read(first, roots);
    for (const Root old : roots) {
      const Root root = writer.pack(reader->unpack(old));
      // The next state is likely to have more in common with this one than with the last base.
      writer.unpack(root);
      repacked.add(root);
    }
    take(repacked, log);
    tree->reclaim();
  }
  log_ = std::move(log);
  tree_ = std::move(tree);
}

}  // namespace heddle
