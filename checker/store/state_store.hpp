#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "checker/store/batch.hpp"
#include "checker/store/layout.hpp"
#include "checker/store/root_log.hpp"
#include "checker/store/root_set.hpp"
#include "checker/store/tree.hpp"

namespace heddle {

/// The visited states of a breadth-first search, exactly, and in order of discovery. They come in waves:
/// workers pack states into batches, then each shard takes its own, then the new ones go into the log.
class StateStore {
 public:
  /// Runs a task for each index below a count, perhaps several at once.
  using Parallel = std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)>;

  /// `shards` is a power of two.
  StateStore(LayoutHints hints, Words first, std::size_t shards);

  /// Each worker needs its own of these two, and new ones after `repack`.
  [[nodiscard]] std::unique_ptr<Packer> packer() { return std::make_unique<Packer>(*tree_); }
  [[nodiscard]] Batch batch() const { return Batch(shards_.size()); }
  [[nodiscard]] std::size_t shard_count() const { return shards_.size(); }
  [[nodiscard]] const RootLog& log() const { return log_; }

  /// Different workers may insert into different shards at once.
  void insert(std::size_t shard, Batch& batch) { shards_[shard].insert(batch.of_shard(shard)); }
  /// Appends a gathered batch to the log. No other call may be under way.
  void append(const Batch& batch) {
    log_.append(batch.fresh());
    tree_->reclaim();
  }

  /// Fits the layout to the states seen. Their order in the log stays, but their roots change.
  void repack(const Parallel& in_parallel);
  /// Frees the set. The log can still be read.
  void drop_set() { shards_.clear(); }

 private:
  /// Adds to the census some of the states from position `first` on.
  void sample(Packer& reader, std::size_t first);

  Census census_;
  std::unique_ptr<Tree> tree_;
  std::vector<RootSet> shards_;
  RootLog log_;
};

}  // namespace heddle
