#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checker/liveness/numbering.hpp"
#include "checker/store/interner.hpp"

namespace heddle::liveness {

/// The place of a thread in a state: first those that exist from the start, then the spawned ones that
/// have not ended, oldest first.
using Seat = Word;

/// Who takes an edge.
struct Actor {
  /// For the edge by which a final state repeats.
  static constexpr Word nobody = UINT32_MAX;

  [[nodiscard]] static Word of(Seat seat, bool leaves) { return seat << 1U | Word{leaves}; }
  [[nodiscard]] static Seat seat(Word actor) { return actor >> 1U; }
  /// It is a spawned thread that ends, so all younger ones move up by one seat.
  [[nodiscard]] static bool leaves(Word actor) { return (actor & 1U) != 0; }
};

/// One of the edges out of a node.
struct Leg {
  Node from = 0;
  std::uint32_t edge = 0;

  friend bool operator==(const Leg&, const Leg&) = default;
};

/// The states of a system in which no thread is cut, numbered breadth first from 0, and their edges. The
/// states themselves are gone. What is left of each is one record, whose first two words name vectors that
/// many states share:
///
///     record     | valuation | roster | the target of each edge ... |
///     valuation  | a bit for each atom ... |
///     roster     | E | E seats of enabled threads | the actor of each edge ... |
class Graph {
 public:
  /// Of the states before the end of `init`. The others count from 1.
  static constexpr Word no_valuation = 0;
  static constexpr std::size_t record_prefix = 2;

  struct View {
    Word valuation;
    Words enabled;
    Words actors;
    const Node* targets;
  };

  [[nodiscard]] std::size_t size() const { return records_.size(); }
  [[nodiscard]] View operator[](Node node) const {
    const Word* const record = records_[node];
    const Words roster = rosters[record[1]];
    return {record[0], roster.subspan(1, roster[0]), roster.subspan(1 + roster[0]), record + record_prefix};
  }
  [[nodiscard]] Word valuation(Node node) const { return records_[node][0]; }
  [[nodiscard]] bool is_true(Word valuation, std::size_t atom) const {
    return (valuations[valuation][atom / 32] >> (atom % 32) & 1U) != 0;
  }
  /// The states just after `init`.
  [[nodiscard]] std::vector<Node> starts() const;
  /// A shortest way from node 0.
  [[nodiscard]] std::vector<Leg> way_to(Node node) const;

  /// Adds the next nodes, whose records lie side by side and begin at `offsets`.
  void append(Words records, Words offsets);

  VectorSet valuations;
  VectorSet rosters;
  std::size_t seats = 0;
  /// The first state in which an atom ends in a fault. If there is one, the graph is not complete.
  std::optional<Node> faulty;

 private:
  std::vector<const Word*> records_;
  std::vector<Pages> blocks_;
  std::span<Word> free_;
};

}  // namespace heddle::liveness
