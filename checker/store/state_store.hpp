#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "checker/store/batch.hpp"
#include "checker/store/census.hpp"
#include "checker/store/root_log.hpp"
#include "checker/store/root_map.hpp"
#include "checker/store/root_set.hpp"
#include "checker/store/tree.hpp"

namespace heddle {

/// The visited states of a breadth-first search, exactly, and in order of discovery. That order is the one
/// in which the batches list them, whichever worker does what.
class StateStore {
 public:
  /// Runs a task for each index below a count, perhaps several at once.
  using Parallel = std::function<void(std::size_t count, const std::function<void(std::size_t)>& task)>;
  enum class Numbering : bool { Off, On };

  /// `shards` is a power of two. A numbered store tells each batch the positions of its roots in the log.
  StateStore(LayoutHints hints, Words first, std::size_t shards, Numbering numbering = Numbering::Off);

  /// Each worker needs its own, and a new one after `repack`.
  [[nodiscard]] std::unique_ptr<Packer> packer() { return std::make_unique<Packer>(*tree_); }
  [[nodiscard]] std::size_t shard_count() const { return shard_count_; }
  [[nodiscard]] const RootLog& log() const { return log_; }
  /// See `RootLog::spill`.
  void spill_log() { log_.spill(); }

  /// Takes batches that are sorted by shard. No packer may be at work meanwhile.
  /// Throws `std::length_error` if a numbered store runs out of numbers.
  void add(std::span<Batch> batches, const Parallel& in_parallel);
  /// Fits the layout to the states seen. Their order in the log stays, but their roots change. If it throws,
  /// the log is as before, and the set is dropped.
  void repack(const Parallel& in_parallel);
  /// Has the next layout follow other hints, and fit some states that may be yet to come.
  /// Says whether the present layout will do.
  [[nodiscard]] bool foresee(LayoutHints hints, std::span<const State> states);
  /// Frees the set. The log can still be read.
  void drop_set();

 private:
  void make_shards();
  void refill(const RootLog& old_log, Tree& old_tree, const Parallel& in_parallel);
  void insert(std::span<Batch> batches, const Parallel& in_parallel);
  void insert_and_number(std::span<Batch> batches, const Parallel& in_parallel);
  /// Adds to the census some of the states from position `first` on.
  void sample(const RootLog& log, Packer& reader, std::size_t first);

  Census census_;
  std::unique_ptr<Tree> tree_;
  std::size_t shard_count_;
  Numbering numbering_;
  std::vector<RootSet> sets_;
  std::vector<RootMap> maps_;
  std::vector<Node> final_numbers_;  ///< By provisional number, from that of the first batch on.
  RootLog log_;
};

}  // namespace heddle
