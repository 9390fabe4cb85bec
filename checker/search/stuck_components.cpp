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
      : graph_(graph), search_(graph.size(), watch), orbits_(graph) {}

  std::vector<Node> run() {
    for (Node node = 0; node < graph_.size(); ++node) {
      if (has_waiter(graph_[node])) search_.search({node}, *this);
    }
    std::ranges::sort(found_);
    return found_;
  }

  // A thread that is stuck waits in every member. Any other node only shows that what leads to it is not
  // terminal, or not stuck.
  [[nodiscard]] bool is_dead_end(Vertex vertex) const { return !has_waiter(graph_[vertex.node]); }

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
  static bool has_waiter(const Graph::View& view) {
    return view.flags == 0 && std::ranges::any_of(view.seats, waits);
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
  ComponentSearch search_;
  ThreadOrbits orbits_;
  std::vector<Node> found_;
};

}  // namespace

std::vector<Node> find_stuck_components(const Graph& graph, const Watch& watch) {
  return RealEdges(graph, watch).run();
}

}  // namespace heddle
