#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checker/machine/step.hpp"
#include "checker/store/interner.hpp"

namespace heddle {

/// The place of a thread in a state: first those that exist from the start, then the spawned ones that have
/// not ended. An edge may move threads to other seats.
using Seat = Word;
inline constexpr Seat no_seat = 0xFFFF;

/// One of the edges out of a node.
struct EdgeRef {
  Node from = 0;
  std::uint32_t edge = 0;

  friend bool operator==(const EdgeRef&, const EdgeRef&) = default;
};

/// The states that a search has expanded, numbered breadth first from 0, and their edges. The states
/// themselves are not here. What is left of each is the targets of its edges, and the id of a *roster*, a
/// vector that many states share:
///
///     roster     | node flags | valuation | S | the flags of S seats | the edges |
///     edge       | seat and path flags | path | renaming | partners |
///     valuation  | a bit for each atom ... |
///     renaming   | for each seat, where its thread goes, or `no_seat` |
///     partners   | the other seats whose threads count as having moved ... |
///
/// A target past `size()` has been found but not expanded.
class Graph {
 public:
  /// Of a state that is cut, or in which `init` has not ended. The others count from 1.
  static constexpr Word no_valuation = 0;
  /// Of an edge that leaves each thread in its seat.
  static constexpr Word no_renaming = 0;

  static constexpr std::size_t roster_prefix = 3;

  // The flags of a node.
  static constexpr Word is_initialising = 1U << 0U;
  static constexpr Word is_final = 1U << 1U;
  static constexpr Word is_cut = 1U << 2U;
  static constexpr Word violates = 1U << 3U;
  static constexpr Word may_stop = 1U << 4U;  ///< A thread is about to be cut or to fail.
  static constexpr Word has_faulty_atom = 1U << 5U;

  // The flags of a seat. They do not depend on which threads `por` chooses.
  static constexpr Word is_enabled = 1U << 0U;  ///< A spurious wakeup does not count.
  static constexpr Word can_advance = 1U << 1U;
  static constexpr Word is_awaited = 1U << 2U;  ///< Its thread is running, and no daemon.

  static constexpr Word can_drain = 1U << 7U;

  struct Edge {
    static constexpr std::size_t words = 4;

    Node target;
    Seat seat;  ///< `no_seat` on the edge by which a final state repeats.
    Path::Flags flags;
    std::uint32_t path;
    Word renaming;
    Word partners;  ///< 0 if there are none. See `Path::carries`.
  };

  struct View {
    Word valuation;
    Word flags;
    Words seats;
    std::span<const Node> targets;

    [[nodiscard]] Edge edge(std::size_t index) const {
      const Word* const words = seats.data() + seats.size() + index * Edge::words;
      return {targets[index], words[0] & no_seat, words[0] >> 16U, words[1], words[2], words[3]};
    }
  };

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] View operator[](Node node) const {
    const Word* const block = blocks_[node / block_size].data();
    const Word* const record = block + node % block_size * 2;
    const Roster& roster = roster_list_[record[0]];
    return {roster.valuation,
            roster.words[0],
            {roster.words + roster_prefix, roster.words[2]},
            {block + record[1], roster.degree}};
  }
  [[nodiscard]] Word valuation(Node node) const { return roster_list_[*record(node)].valuation; }
  void prefetch(Node node) const { heddle::prefetch(record(node)); }
  [[nodiscard]] bool is_true(Word valuation, std::size_t atom) const {
    return (valuations[valuation][atom / 32] >> (atom % 32) & 1U) != 0;
  }
  /// Where an edge takes the thread in a seat.
  [[nodiscard]] Seat renamed(Word renaming, Seat seat) const {
    return renaming == no_renaming || seat == no_seat ? seat : renamings[renaming][seat];
  }
  [[nodiscard]] Words partners_of(Word partners) const {
    return partners == 0 ? Words{} : partner_lists[partners];
  }
  /// The most that any node has.
  [[nodiscard]] std::size_t seats() const { return seats_; }
  /// The first node in which an atom ends in a fault.
  [[nodiscard]] std::optional<Node> first_faulty() const { return first_faulty_; }
  /// The states just after `init`.
  [[nodiscard]] std::vector<Node> starts() const;
  /// A shortest way from node 0.
  [[nodiscard]] std::vector<EdgeRef> way_to(Node node) const;

  /// Adds the next nodes: a roster for each, and all their targets in order.
  /// No worker may be using the four sets.
  void append(Words labels, std::span<const Node> targets);

  VectorSet valuations;
  VectorSet rosters;
  VectorSet renamings;
  VectorSet partner_lists;
  bool has_store_buffers = false;

 private:
  struct Roster {
    const Word* words = nullptr;
    Word degree = 0;
    Word valuation = no_valuation;
  };
  static constexpr Node block_size = 1024;

  [[nodiscard]] const Word* record(Node node) const {
    return blocks_[node / block_size].data() + node % block_size * 2;
  }

  /// Each starts with two words for each of its nodes: its roster, and where in the block its targets begin.
  std::vector<std::vector<Word>> blocks_;
  std::vector<Roster> roster_list_{1};
  std::size_t size_ = 0;
  std::size_t seats_ = 0;
  std::optional<Node> first_faulty_;
};

}  // namespace heddle
