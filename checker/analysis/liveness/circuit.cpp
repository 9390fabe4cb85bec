#include "checker/analysis/liveness/circuit.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>
#include <utility>

#include "checker/analysis/liveness/fair_components.hpp"

namespace heddle::liveness {
namespace {

using Walk = std::vector<ProductEdge>;

/// Goes to the nearest fair component. There it goes to the nearest edge that the loop still lacks, again and
/// again, and then back.
class Router {
 public:
  Router(Product& product, ir::Fairness fairness, const Watch& watch)
      : product_(product),
        graph_(product.graph),
        fairness_(fairness),
        watch_(watch),
        components_(product, fairness, FairComponents::Wanted::All, watch) {}

  Circuit run() {
    const auto is_fair = [&](const ProductEdge& link, const Seating& /*seating*/) {
      return components_.of(link.to) != 0;
    };
    const Walk lead_in = is_fair({}, {}) ? Walk{} : shortest({}, 0, {}, no_seat, is_fair);
    const Vertex start = lead_in.empty() ? Vertex{} : lead_in.back().to;
    Walk loop = settle(start);
    drop_detours(start, loop);
    return {refs_of(0, lead_in), refs_of(start.node, loop)};
  }

 private:
  static std::vector<EdgeRef> refs_of(Node from, const Walk& walk) {
    std::vector<EdgeRef> refs;
    for (const ProductEdge& link : walk) refs.push_back({std::exchange(from, link.to.node), link.edge});
    return refs;
  }

  /// Breadth first up to an edge that `is_goal`, within a fair component unless that is 0. A vertex is
  /// visited once for each seat that the thread `followed` can have there.
  template <class IsGoal>
  Walk shortest(Vertex from, Word component, const Seating& seating, Seat followed, IsGoal is_goal) {
    struct Visit {
      ProductEdge link;
      std::size_t parent = 0;
      const Seating* seating = nullptr;
    };
    std::deque<Visit> queue{{{from}, 0, &seating}};
    std::deque<Seating> seatings;
    std::map<std::pair<std::uint32_t, Seat>, std::vector<bool>> seen;
    std::size_t goal = 0;
    for (std::size_t next = 0; next < queue.size() && goal == 0; ++next) {
      watch_.poll();
      const Seating* const before = queue[next].seating;
      product_.for_each_edge(queue[next].link.to, [&](const ProductEdge& link) {
        if (goal != 0 || (component != 0 && components_.of(link.to) != component)) return;
        if (is_goal(link, *before)) goal = queue.size();
        const Seat seat = followed == no_seat ? no_seat : graph_.renamed(link.renaming, (*before)[followed]);
        std::vector<bool>& nodes = seen.try_emplace({link.to.layer, seat}, graph_.size()).first->second;
        if (goal == 0 && nodes[link.to.node]) return;
        nodes[link.to.node] = true;
        queue.push_back({link, next, before});
        if (link.renaming == Graph::no_renaming || before->empty()) return;
        for (Seat& each : seatings.emplace_back(*before)) each = graph_.renamed(link.renaming, each);
        queue.back().seating = &seatings.back();
      });
    }
    if (goal == 0) throw std::logic_error("a fair component has no fair cycle");
    Walk walk;
    for (; goal != 0; goal = queue[goal].parent) walk.push_back(queue[goal].link);
    std::ranges::reverse(walk);
    return walk;
  }

  // Under strong fairness the way back may enable a thread that has not moved yet.
  Walk settle(Vertex start) {
    const Word component = components_.of(start);
    Ledger ledger(graph_, fairness_, start.node);
    const auto helps = [&](const ProductEdge& link, const Seating& seating) {
      return ledger.is_helped_by(link, seating);
    };
    const auto closes = [&](const ProductEdge& link, const Seating& /*seating*/) { return link.to == start; };
    Walk loop;
    for (Vertex at = start; at != start || !ledger.is_settled(); at = loop.back().to) {
      const Walk more = ledger.is_settled()
                            ? shortest(at, component, {}, no_seat, closes)
                            : shortest(at, component, ledger.seating(), ledger.first_owed(), helps);
      for (const ProductEdge& link : more) ledger.take(loop.emplace_back(link));
    }
    return loop;
  }

  /// Cuts out the cycles within the loop that it can do without.
  void drop_detours(Vertex start, Walk& loop) {
    constexpr std::size_t longest_loop_to_try = 2000;
    for (std::size_t first = 0; first < loop.size() && loop.size() <= longest_loop_to_try; ++first) {
      for (std::size_t end = loop.size(); end > first; --end) {
        if (loop[end - 1].to != (first == 0 ? start : loop[first - 1].to)) continue;
        watch_.poll();
        Ledger ledger(graph_, fairness_, start.node);
        for (const ProductEdge& link : std::span(loop).first(first)) ledger.take(link);
        for (const ProductEdge& link : std::span(loop).subspan(end)) ledger.take(link);
        if (!ledger.is_settled()) continue;
        loop.erase(loop.begin() + static_cast<std::ptrdiff_t>(first),
                   loop.begin() + static_cast<std::ptrdiff_t>(end));
        break;
      }
    }
  }

  Product& product_;
  const Graph& graph_;
  ir::Fairness fairness_;
  const Watch& watch_;
  FairComponents components_;
};

}  // namespace

Circuit find_circuit(Product product, ir::Fairness fairness, const Watch& watch) {
  Circuit circuit = Router(product, fairness, watch).run();
  // The model may be in its loop some steps before the automaton is.
  std::vector<EdgeRef>& loop = circuit.loop;
  std::size_t shared = 0;
  for (; !circuit.lead_in.empty() && circuit.lead_in.back() == loop[loop.size() - 1 - shared % loop.size()];
       ++shared)
    circuit.lead_in.pop_back();
  std::ranges::rotate(loop, loop.end() - static_cast<std::ptrdiff_t>(shared % loop.size()));
  return circuit;
}

}  // namespace heddle::liveness
