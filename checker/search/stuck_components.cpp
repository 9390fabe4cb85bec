#include "checker/search/stuck_components.hpp"

#include <algorithm>

#include "checker/search/components.hpp"
#include "checker/search/thread_orbits.hpp"

namespace heddle {
namespace {

/// The graph of real edges: a spurious wakeup is no way on.
class RealEdges {
 public:
  RealEdges(const Graph& graph, const Watch& watch)
      : graph_(graph), watch_(watch), search_(graph.size(), watch), orbits_(graph) {}

  std::vector<Node> run() {
    find_suspects();
    for (Node node = 0; node < graph_.size(); ++node) {
      if (suspects_[node] != 0) search_.search({node}, *this);
    }
    std::ranges::sort(found_);
    return found_;
  }

  // A thread that is stuck waits in every member. Any other node only shows that what leads to it is not
  // terminal, or not stuck.
  [[nodiscard]] bool is_dead_end(Vertex vertex) const { return suspects_[vertex.node] == 0; }

  template <class Visit>
  void scan(Vertex from, SuccessorCursor& cursor, Visit visit) const {
    const Graph::View view = graph_[from.node];
    while (cursor.edge < view.targets.size()) {
      const Graph::Edge edge = view.edge(cursor.edge++);
      if ((edge.flags & Path::real) != 0 && !visit(Vertex{edge.target})) return;
    }
  }

  bool close(std::span<const Vertex> members, bool /*has_cycle*/) {
    if (is_terminal(members) && has_stuck_orbit(members))
      found_.push_back(std::ranges::min(members, {}, &Vertex::node).node);
    return true;
  }

 private:
  static bool waits(Word seat) {
    return (seat & (Graph::is_awaited | Graph::can_advance)) == Graph::is_awaited;
  }

  // A thread that advances in a successor is not stuck here either. Most edges lead to later nodes, so a few
  // sweeps from the end clear most threads, for far less than a search for components costs.
  void find_suspects() {
    constexpr int most_sweeps = 4;
    suspects_.resize(graph_.size());
    for (Node node = 0; node < graph_.size(); ++node) {
      const Graph::View view = graph_[node];
      for (Seat seat = 0; seat < view.seats.size() && view.flags == 0; ++seat)
        suspects_[node] |= Word{waits(view.seats[seat])} << seat % 32;
    }
    for (int sweep = 0; sweep < most_sweeps && !orbits_.needs_links(); ++sweep) {
      for (auto node = static_cast<Node>(graph_.size()); node-- > 0;) {
        if (suspects_[node] == 0) continue;
        watch_.poll();
        SuccessorCursor cursor;
        scan({node}, cursor, [&](Vertex to) {
          suspects_[node] &= to.node < graph_.size() ? suspects_[to.node] : 0;
          return true;
        });
      }
    }
  }

  bool is_terminal(std::span<const Vertex> members) {
    return std::ranges::all_of(members, [&](Vertex from) {
      bool stays = true;
      SuccessorCursor cursor;
      scan(from, cursor, [&](Vertex to) { return stays = search_.member(to).has_value(); });
      return stays;
    });
  }

  bool has_stuck_orbit(std::span<const Vertex> members) {
    orbits_.reset(members.size());
    for (std::size_t from = 0; from < members.size() && orbits_.needs_links(); ++from) {
      const Graph::View view = graph_[members[from].node];
      for (std::size_t index = 0; index < view.targets.size(); ++index) {
        const Graph::Edge edge = view.edge(index);
        const std::optional to =
            (edge.flags & Path::real) != 0 ? search_.member({edge.target}) : std::nullopt;
        if (to) orbits_.link(from, view.seats.size(), edge.renaming, *to);
      }
    }
    std::vector<std::uint8_t> flags(orbits_.bound());
    for (std::size_t member = 0; member < members.size(); ++member) {
      const Words seats = graph_[members[member].node].seats;
      for (Seat seat = 0; seat < seats.size(); ++seat)
        flags[orbits_.of(member, seat)] |= static_cast<std::uint8_t>(seats[seat]);
    }
    return std::ranges::any_of(flags, waits);
  }

  const Graph& graph_;
  const Watch& watch_;
  std::vector<Word> suspects_;  ///< By node: the seats, folded into bits, whose threads may be stuck.
  ComponentSearch search_;
  ThreadOrbits orbits_;
  std::vector<Node> found_;
};

}  // namespace

std::vector<Node> find_stuck_components(const Graph& graph, const Watch& watch) {
  return RealEdges(graph, watch).run();
}

}  // namespace heddle
