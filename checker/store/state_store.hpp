#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "checker/store/layout.hpp"
#include "checker/store/root_log.hpp"
#include "checker/store/root_set.hpp"
#include "checker/store/tree.hpp"

namespace heddle {

/// The visited states of a breadth-first search, exactly, and in order of discovery. They come in waves:
/// workers pack states and sort the roots by shard, then each shard takes its own, then the wave is closed.
class StateStore {
 public:
  /// `shards` is a power of two.
  StateStore(LayoutHints hints, Words first, std::size_t shards);

  /// Each worker needs its own, and a new one after `repack`.
  [[nodiscard]] std::unique_ptr<Packer> packer() { return std::make_unique<Packer>(*tree_); }
  [[nodiscard]] std::size_t shard_count() const { return shards_.size(); }
  [[nodiscard]] const RootLog& log() const { return log_; }

  /// Different workers may insert into different shards at once.
  void insert(std::size_t shard, std::span<const Root> roots) {
    shards_[shard].set.insert(roots, shards_[shard].fresh);
  }
  /// Appends the new states to the log. No other call may be under way.
  void close_wave();

  /// Whether so many values have not fitted their fields that a new layout would pay.
  [[nodiscard]] bool should_repack(std::size_t escapes) const { return escapes > log_.size() / 4 + 64; }
  /// Fits the layout to the states seen. Their order in the log stays, but their roots change.
  void repack();
  /// Frees the set. The log can still be read.
  void drop_set() { shards_.clear(); }

 private:
  struct Shard {
    RootSet set;
    std::vector<Root> fresh;
  };

  LayoutHints hints_;
  Ranges ranges_;
  std::unique_ptr<Tree> tree_;
  std::vector<Shard> shards_;
  RootLog log_;
};

}  // namespace heddle
