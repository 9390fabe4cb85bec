#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <vector>

#include "checker/cluster/inbox.hpp"
#include "checker/cluster/outbox.hpp"
#include "checker/search/driver.hpp"

namespace heddle::cluster {

/// Takes the successors of a slice to their owners, and remembers where each stored state came from.
class Post {
 public:
  /// A stretch of one process's states.
  struct Origin {
    std::size_t sender = 0;
    Position first = 0;
    Position end = 0;
  };

  Post(System& system, Network& network, Dictionary& dictionary, Driver& driver, std::size_t jobs);

  [[nodiscard]] bool owns(const State& state) { return outboxes_.front().owner_of(state) == network_.rank(); }
  /// Workers may call it at once.
  void add(std::size_t worker, std::span<const Root> successors) { outboxes_[worker].add(successors); }
  /// Sends those, which are of this process's states from `first` to `end`. All processes call it together.
  void deliver(Position first, Position end);
  /// Gives the driver what has been delivered.
  void store();

  /// Where a parent of a state that it has stored is.
  [[nodiscard]] Origin origin_of(Position position) const;
  [[nodiscard]] std::uint64_t bytes_sent() const { return bytes_sent_; }

 private:
  struct Arrival {
    Origin origin;
    Position first_child = 0;
  };

  void use_layout();

  System& system_;
  Network& network_;
  Dictionary& dictionary_;
  Driver& driver_;
  Team team_;

  Partition partition_;
  bool has_told_partition_ = false;
  std::deque<Outbox> outboxes_;                   ///< By worker.
  std::vector<std::unique_ptr<Packer>> packers_;  ///< By worker.
  std::vector<Inbox> inboxes_;                    ///< By sender.
  std::vector<Message> messages_;                 ///< By process. They keep their buffers.
  std::vector<Batch> batches_;
  std::vector<Arrival> arrivals_;
  std::uint64_t bytes_sent_ = 0;
};

}  // namespace heddle::cluster
