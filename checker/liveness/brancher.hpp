#pragma once

#include <span>
#include <vector>

#include "checker/explore/expander.hpp"
#include "checker/liveness/graph.hpp"

namespace heddle::liveness {

/// Finds the edges out of a state of a system that is known to be safe. Each worker has its own.
class Brancher {
 public:
  struct Branch {
    Hop hop;
    const Path* path = nullptr;
  };

  explicit Brancher(System& system) : expander_(system) {}

  /// Valid until the next call. A final state has none, though it has an edge.
  [[nodiscard]] std::span<const Branch> branch(State& state);

  // These concern the last state.
  [[nodiscard]] bool is_final() const { return expander_.is_final(); }
  /// See `Graph`.
  [[nodiscard]] Words roster() const { return roster_; }
  [[nodiscard]] std::size_t seats() const { return starters() + spawned_.size(); }

  [[nodiscard]] Engine& engine() { return expander_.engine; }

 private:
  [[nodiscard]] Seat starters() const {
    return expander_.engine.system.first_object - expander_.engine.system.first_starter;
  }
  [[nodiscard]] Seat seat_of(Address thread) const;

  Expander expander_;
  std::vector<Branch> branches_;
  std::vector<Word> roster_;
  std::vector<Address> spawned_;
};

}  // namespace heddle::liveness
