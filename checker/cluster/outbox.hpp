#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "checker/cluster/id_cells.hpp"
#include "checker/cluster/partition.hpp"
#include "checker/machine/thread_facts.hpp"

namespace heddle::cluster {

/// Sorts one worker's successors by their owners. The owner follows from a sum over the cells, with
/// fingerprints in place of ids. So it is the same in every process, and each part of a root has its own
/// share.
class alignas(64) Outbox {
 public:
  /// It serves for one layout.
  Outbox(const System& system, const IdCells& cells, const Network& network, const Partition& partition,
         std::unique_ptr<Packer> packer);

  [[nodiscard]] std::size_t owner_of(const State& state);
  void add(std::span<const Root> roots);

  /// Appends what `Inbox::take` needs of those that were added, and forgets them.
  void empty_into(std::vector<Message>& by_owner);

 private:
  struct Parcel {
    std::vector<Root> roots;
    Message states;  ///< Those that the partition does not cover.
    State last_state;
  };

  void add_unpacked(Root root);
  void note_parts(Root root, const State& state);
  [[nodiscard]] Word fingerprint_of_monitor(std::size_t place, Word word);
  [[nodiscard]] std::size_t owner_by(Word sum) const {
    return (scramble(sum) >> 32U) * parcels_.size() >> 32U;
  }

  const System& system_;
  const IdCells& cells_;
  std::size_t self_;
  const Partition& partition_;
  std::unique_ptr<Packer> packer_;
  ThreadFacts facts_;
  std::vector<std::vector<Word>> monitors_;  ///< By place and word: a fingerprint, or 0.
  std::vector<Word> weights_;                ///< By cell.
  std::vector<Word> terms_;                  ///< By cell, of the last state that `owner_of` was given.

  /// By the place of a part's value: its share of the sum above a 1, or 0 until it has been met.
  std::vector<std::uint64_t> shares_;
  Message news_;  ///< The places that have been met, with the values of their cells.
  std::vector<Parcel> parcels_;
};

}  // namespace heddle::cluster
