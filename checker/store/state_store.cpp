#include "checker/store/state_store.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <limits>
#include <stdexcept>
#include <utility>

namespace heddle {

StateStore::StateStore(LayoutHints hints, Words first, std::size_t shards, Numbering numbering)
    : census_(std::move(hints)), shard_count_(shards), numbering_(numbering) {
  census_.add(first);
  tree_ = std::make_unique<Tree>(Layout(census_));
  make_shards();
  Batch batch;
  batch.reserve_more(1);
  batch.add(packer()->pack(first));
  batch.sort_by_shard(shards);
  add({&batch, 1}, [](std::size_t count, const std::function<void(std::size_t)>& task) {
    for (std::size_t index = 0; index < count; ++index) task(index);
  });
}

void StateStore::make_shards() {
  sets_ = std::vector<RootSet>(numbering_ == Numbering::Off ? shard_count_ : 0);
  maps_ = std::vector<RootMap>(numbering_ == Numbering::On ? shard_count_ : 0);
}

void StateStore::drop_set() {
  sets_.clear();
  maps_.clear();
}

void StateStore::add(std::span<Batch> batches, const Parallel& in_parallel) {
  if (numbering_ == Numbering::On) {
    insert_and_number(batches, in_parallel);
  } else {
    insert(batches, in_parallel);
  }
  for (const Batch& batch : batches) log_.append(batch.fresh());
  tree_->reclaim();
}

void StateStore::insert(std::span<Batch> batches, const Parallel& in_parallel) {
  in_parallel(shard_count_, [&](std::size_t shard) {
    for (Batch& batch : batches) sets_[shard].insert(batch.of_shard(shard));
  });
  in_parallel(batches.size(), [&](std::size_t index) {
    Batch& batch = batches[index];
    std::size_t count = 0;
    for (const std::uint32_t place : std::span(batch.places_).first(batch.size_)) {
      const Root root = batch.roots_[count] = batch.sorted_[place];
      count += static_cast<std::size_t>(root != RootSet::known);
    }
    batch.fresh_count_ = count;
  });
}

// A state's number is its position in the log, which is known only once every shard has said what is new.
// Until then a new root has a provisional number, which says where in the batches it first stands.
void StateStore::insert_and_number(std::span<Batch> batches, const Parallel& in_parallel) {
  const auto known = static_cast<Node>(log_.size());
  std::size_t end = known;
  for (Batch& batch : batches) {
    batch.first_provisional_ = static_cast<Node>(std::exchange(end, end + batch.size_));
    batch.sorted_nodes_.resize(batch.size_);
    batch.fresh_count_ = 0;
  }
  if (end > std::numeric_limits<Node>::max()) throw std::length_error("a numbered store is full");
  final_numbers_.resize(end - known);

  in_parallel(shard_count_, [&](std::size_t shard) {
    std::size_t count = 0;
    for (Batch& batch : batches) count += batch.of_shard(shard).size();
    maps_[shard].reserve(count);
    for (Batch& batch : batches) {
      const std::uint32_t start = batch.starts_[shard];
      const std::size_t added =
          maps_[shard].insert(batch.of_shard(shard), std::span(batch.sorted_nodes_).subspan(start),
                              batch.first_provisional_ + start);
      std::atomic_ref(batch.fresh_count_).fetch_add(added, std::memory_order_relaxed);
    }
  });
  for (Node next = known; Batch & batch : batches)
    batch.first_fresh_ = std::exchange(next, next + static_cast<Node>(batch.fresh_count_));

  in_parallel(batches.size(), [&](std::size_t index) {
    Batch& batch = batches[index];
    Node count = 0;
    for (const std::uint32_t place : std::span(batch.places_).first(batch.size_)) {
      batch.roots_[count] = batch.sorted_[place];
      final_numbers_[batch.first_provisional_ + place - known] = batch.first_fresh_ + count;
      count += static_cast<Node>(batch.sorted_nodes_[place] == batch.first_provisional_ + place);
    }
  });

  const auto renumber_batch = [&](Batch& batch) {
    batch.nodes_.resize(batch.size_);
    for (std::size_t i = 0; i < batch.size_; ++i) {
      const Node node = batch.sorted_nodes_[batch.places_[i]];
      const Node later = final_numbers_[std::max(node, known) - known];
      batch.nodes_[i] = node < known ? node : later;
    }
  };
  in_parallel(shard_count_ + batches.size(), [&](std::size_t index) {
    index < shard_count_ ? maps_[index].renumber(known, final_numbers_)
                         : renumber_batch(batches[index - shard_count_]);
  });
}

void StateStore::sample(const RootLog& log, Packer& reader, std::size_t first) {
  constexpr std::size_t runs = 256;
  constexpr std::size_t run_length = 64;
  constexpr std::size_t most_words = std::size_t{1} << 20U;
  // Of large states, a few are enough.
  const std::size_t affordable = std::max<std::size_t>(4, most_words / census_.ranges().size());
  const std::size_t length = std::clamp<std::size_t>(affordable / runs, 1, run_length);
  const std::size_t stride =
      std::max(log.size() < 1024 ? length : 4 * length, (log.size() - first) / std::min(runs, affordable));
  std::vector<Root> roots;
  for (std::size_t end = log.size(); end > first; end -= std::min(end, stride)) {
    roots.resize(std::min(length, end - first));
    log.read(end - roots.size(), roots);
    for (const Root root : roots) census_.add(reader.unpack(root));
  }
}

bool StateStore::foresee(LayoutHints hints, std::span<const State> states) {
  const auto placement = [](const LayoutHints::Cell& cell) { return std::pair(cell.address, cell.group); };
  const bool regroups = !std::ranges::equal(hints.cells, census_.hints().cells, {}, placement, placement);
  census_.regroup(std::move(hints));
  Packer trial(*tree_);
  for (const State& state : states) {
    census_.add(state);
    static_cast<void>(trial.pack(state));
  }
  return trial.escapes() == 0 && !(regroups && tree_->has_subtrees());
}

void StateStore::repack(const Parallel& in_parallel) {
  RootLog old_log = std::exchange(log_, {});
  std::unique_ptr<Tree> old_tree = std::move(tree_);
  try {
    refill(old_log, *old_tree, in_parallel);
  } catch (...) {
    log_ = std::move(old_log);
    tree_ = std::move(old_tree);
    drop_set();
    throw;
  }
}

void StateStore::refill(const RootLog& old_log, Tree& old_tree, const Parallel& in_parallel) {
  constexpr std::size_t task_size = 4096;
  Packer reader(old_tree);

  // The newest states hold the newest values, and those that have not fitted.
  sample(old_log, reader, 0);
  sample(old_log, reader, old_log.size() - old_log.size() / 4);
  tree_ = std::make_unique<Tree>(Layout(census_));
  make_shards();

  std::deque<Repacker> repackers;
  std::vector<Batch> batches;
  std::vector<Root> roots;
  for (std::size_t first = 0; first < old_log.size(); first += roots.size()) {
    roots.resize(std::min(task_size * shard_count_ / 4, old_log.size() - first));
    old_log.read(first, roots);
    batches.resize((roots.size() + task_size - 1) / task_size);
    while (repackers.size() < batches.size()) repackers.emplace_back(old_tree, *tree_);
    in_parallel(batches.size(), [&](std::size_t task) {
      const std::span<const Root> rest = std::span(roots).subspan(task * task_size);
      Batch& batch = batches[task];
      batch.clear();
      batch.reserve_more(std::min(rest.size(), task_size));
      for (const Root root : rest.first(std::min(rest.size(), task_size))) batch.add(repackers[task](root));
      batch.sort_by_shard(shard_count_);
    });
    add(batches, in_parallel);
    log_.spill();
  }
}

}  // namespace heddle
