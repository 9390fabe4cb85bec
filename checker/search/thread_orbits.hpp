#pragma once

#include <boost/pending/disjoint_sets.hpp>
#include <boost/property_map/property_map.hpp>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "checker/search/graph.hpp"

namespace heddle {

/// Follows threads through a strongly connected component whose edges may move them to other seats.
///
/// A seat of a member belongs to one *orbit* with each seat that an edge takes its thread to. A thread stays
/// in its orbit, and can come to every part of it, unless it can come to its end. (Going round a cycle often
/// enough undoes what the cycle does to the seats.) So what is asked of a thread is asked of each orbit, as
/// in Emerson and Sistla, "Utilizing symmetry when model-checking under fairness assumptions", 1997.
class ThreadOrbits {
 public:
  explicit ThreadOrbits(const Graph& graph)
      : graph_(graph), seats_(graph.seats()), can_rename_(graph.renamings.size() != 0) {}

  /// If not, an orbit is a seat, and `link` need not be called.
  [[nodiscard]] bool needs_links() const { return can_rename_; }
  /// Orbits are numbered below this.
  [[nodiscard]] std::size_t bound() const { return can_rename_ ? parents_.size() : seats_; }

  void reset(std::size_t members) {
    if (!can_rename_) return;
    parents_.resize(members * seats_);
    std::iota(parents_.begin(), parents_.end(), 0);
    ranks_.assign(parents_.size(), 0);
  }

  /// An edge between two members. The first has so many seats.
  void link(std::size_t from, std::size_t seats, Word renaming, std::size_t to) {
    for (Seat seat = 0; seat < seats; ++seat) {
      if (const Seat next = graph_.renamed(renaming, seat); next != no_seat)
        sets().union_set(from * seats_ + seat, to * seats_ + next);
    }
  }

  [[nodiscard]] std::size_t of(std::size_t member, Seat seat) {
    return can_rename_ ? sets().find_set(member * seats_ + seat) : seat;
  }

 private:
  template <class Value>
  using Map = boost::iterator_property_map<Value*, boost::typed_identity_property_map<std::size_t>>;

  boost::disjoint_sets<Map<std::uint8_t>, Map<std::size_t>> sets() {
    return {Map<std::uint8_t>(ranks_.data()), Map<std::size_t>(parents_.data())};
  }

  const Graph& graph_;
  std::size_t seats_;
  bool can_rename_;
  std::vector<std::size_t> parents_;
  std::vector<std::uint8_t> ranks_;
};

}  // namespace heddle
