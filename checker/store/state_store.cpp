#include "checker/store/state_store.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace heddle {
namespace {

constexpr std::size_t repacked_in_one_task = 4096;
constexpr std::size_t sample_runs = 256;
constexpr std::size_t sample_run_length = 64;

}  // namespace

StateStore::StateStore(LayoutHints hints, Words first, std::size_t shards)
    : census_(std::move(hints)), shards_(shards) {
  census_.add(first);
  tree_ = std::make_unique<Tree>(Layout(census_));
  Root root = packer()->pack(first);
  log_.append({&root, 1});
  shards_[RootSet::shard_of(root, shards)].insert({&root, 1});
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

void StateStore::repack(const Parallel& in_parallel) {
  const std::unique_ptr<Packer> reader = packer();
  // The newest states hold the newest values, and those that have not fitted.
  const std::size_t newest = log_.size() - log_.size() / 4;
  sample(*reader, 0);
  sample(*reader, newest);

  auto tree = std::make_unique<Tree>(Layout(census_));
  std::deque<Repacker> repackers;
  RootLog log;
  shards_ = std::vector<RootSet>(shards_.size());
  Batch repacked = batch();
  std::vector<Root> roots;
  for (std::size_t first = 0; first < log_.size(); first += roots.size()) {
    roots.resize(std::min(repacked_in_one_task * shards_.size() / 4, log_.size() - first));
    log_.read(first, roots);
    const std::size_t tasks = (roots.size() + repacked_in_one_task - 1) / repacked_in_one_task;
    while (repackers.size() < tasks) repackers.emplace_back(*tree_, *tree);
    in_parallel(tasks, [&](std::size_t task) {
      const std::span<Root> rest = std::span(roots).subspan(task * repacked_in_one_task);
      for (Root& root : rest.first(std::min(rest.size(), repacked_in_one_task))) root = repackers[task](root);
    });
    log.append(roots);
    for (const Root root : roots) repacked.add(root);
    repacked.flush();
    in_parallel(shards_.size(), [&](std::size_t shard) { insert(shard, repacked); });
    repacked.gather();
    tree->reclaim();
  }
  log_ = std::move(log);
  tree_ = std::move(tree);
}

}  // namespace heddle
