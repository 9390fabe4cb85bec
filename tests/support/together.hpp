#pragma once

#include <atomic>
#include <barrier>
#include <stdexcept>
#include <thread>
#include <utility>

#include "tests/support/run.hpp"

namespace heddle::test {

struct Switchboard {
  explicit Switchboard(std::size_t count) : outgoing(count), barrier(static_cast<std::ptrdiff_t>(count)) {}

  std::vector<std::vector<Network::Message>> outgoing;
  std::barrier<> barrier;
  std::atomic<bool> has_lost_one = false;
};

class LocalNetwork final : public Network {
 public:
  LocalNetwork(Switchboard& board, std::size_t own) : board_(board), rank_(own) {}
  LocalNetwork(const LocalNetwork&) = delete;
  LocalNetwork(LocalNetwork&&) = delete;
  LocalNetwork& operator=(const LocalNetwork&) = delete;
  LocalNetwork& operator=(LocalNetwork&&) = delete;
  /// If this one has failed, the others must not wait for it.
  ~LocalNetwork() override {
    board_.has_lost_one = true;
    board_.barrier.arrive_and_drop();
  }

  [[nodiscard]] std::size_t rank() const override { return rank_; }
  [[nodiscard]] std::size_t size() const override { return board_.outgoing.size(); }
  [[nodiscard]] std::size_t neighbours() const override { return 1; }
  [[nodiscard]] std::vector<Message> exchange(std::vector<Message> outgoing) override {
    board_.outgoing[rank_] = std::move(outgoing);
    board_.barrier.arrive_and_wait();
    if (board_.has_lost_one) throw std::logic_error("a process has left the search");
    std::vector<Message> incoming;
    incoming.reserve(size());
    for (std::vector<Message>& sent : board_.outgoing) incoming.push_back(std::move(sent[rank_]));
    board_.barrier.arrive_and_wait();
    return incoming;
  }
  void close() override { is_closed_ = true; }
  [[nodiscard]] bool is_closed() const override { return is_closed_; }

 private:
  Switchboard& board_;
  std::size_t rank_;
  bool is_closed_ = false;
};

/// Runs a command as so many processes would, for which threads stand in.
inline Report run_together(std::size_t count, const std::vector<std::string>& arguments,
                           const Thresholds& thresholds = {}) {
  Switchboard board(count);
  std::vector<std::jthread> others;
  for (std::size_t rank = 1; rank < count; ++rank) {
    others.emplace_back([&, rank] {
      LocalNetwork network(board, rank);
      static_cast<void>(cli::execute(arguments, {}, &network));
    });
  }
  LocalNetwork network(board, 0);
  return run(arguments, &network, thresholds);
}

}  // namespace heddle::test
