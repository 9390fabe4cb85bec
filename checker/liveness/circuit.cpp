#include "checker/liveness/circuit.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>

#include "checker/liveness/components.hpp"

namespace heddle::liveness {
namespace {

using Walk = std::vector<Arc>;

/// Goes to the nearest fair component. There it settles the nearest debt, again and again, and goes back.
class Router {
 public:
  Router(const Product& product, ir::Fairness fairness, const Watch& watch)
      : product_(product),
        watch_(watch),
        components_(product, fairness, Components::Wanted::All, watch),
        ledger_(fairness, product.graph.seats) {}

  Circuit run() {
    const auto is_fair = [&](const Arc& arc) { return components_.fair_component(arc.to) != 0; };
    const Walk lead_in = is_fair({}) ? Walk{} : shortest({}, 0, is_fair);
    const Vertex start = lead_in.empty() ? Vertex{} : lead_in.back().to;
    Walk loop = settle(start);
    drop_detours(start, loop);
    return {legs_of(0, lead_in), legs_of(start.node, loop)};
  }

 private:
  static std::vector<Leg> legs_of(Node from, const Walk& walk) {
    std::vector<Leg> legs;
    for (const Arc& arc : walk) legs.push_back({std::exchange(from, arc.to.node), arc.edge});
    return legs;
  }

  /// Breadth first up to an arc that `is_goal`, within a fair component unless that is 0.
  template <class IsGoal>
  Walk shortest(Vertex from, Word component, IsGoal is_goal) const {
    struct Visit {
      Arc arc;
      std::size_t parent = 0;
    };
    std::deque<Visit> queue{{{from}}};
    std::vector<bool> seen(product_.graph.size() * product_.automaton().size());
    std::size_t goal = 0;
    for (std::size_t next = 0; next < queue.size() && goal == 0; ++next) {
      watch_.poll();
      product_.for_each_arc(queue[next].arc.to, [&](const Arc& arc) {
        if (goal != 0 || (component != 0 && components_.fair_component(arc.to) != component)) return;
        const std::size_t index = arc.to.state * product_.graph.size() + arc.to.node;
        if (is_goal(arc)) goal = queue.size();
        if (goal != 0 || !seen[index]) queue.push_back({arc, next});
        seen[index] = true;
      });
    }
    if (goal == 0) throw std::logic_error("a fair component has no fair cycle");
    Walk walk;
    for (; goal != 0; goal = queue[goal].parent) walk.push_back(queue[goal].arc);
    std::ranges::reverse(walk);
    return walk;
  }

  void enter(std::span<const Arc> walk) {
    for (const Arc& arc : walk) {
      ledger_.take(arc);
      ledger_.visit(product_.graph[arc.to.node].enabled);
    }
  }

  // Under strong fairness the way back may run up new debts.
  Walk settle(Vertex start) {
    const Word component = components_.fair_component(start);
    const auto helps = [&](const Arc& arc) {
      return ledger_.is_helped_by(arc, product_.graph[arc.to.node].enabled);
    };
    const auto closes = [&](const Arc& arc) { return arc.to == start; };
    ledger_.visit(product_.graph[start.node].enabled);
    Walk loop;
    for (Vertex at = start; at != start || !ledger_.is_settled(); at = loop.back().to) {
      const Walk more =
          ledger_.is_settled() ? shortest(at, component, closes) : shortest(at, component, helps);
      enter(more);
      loop.insert(loop.end(), more.begin(), more.end());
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
        ledger_.clear();
        enter(std::span(loop).first(first));
        enter(std::span(loop).subspan(end));
        if (!ledger_.is_settled()) continue;
        loop.erase(loop.begin() + static_cast<std::ptrdiff_t>(first),
                   loop.begin() + static_cast<std::ptrdiff_t>(end));
        break;
      }
    }
  }

  const Product& product_;
  const Watch& watch_;
  Components components_;
  Ledger ledger_;
};

}  // namespace

Circuit find_circuit(const Product& product, ir::Fairness fairness, const Watch& watch) {
  Circuit circuit = Router(product, fairness, watch).run();
  // The model may be in its loop some steps before the automaton is.
  while (!circuit.lead_in.empty() && circuit.lead_in.back() == circuit.loop.back()) {
    circuit.lead_in.pop_back();
    std::ranges::rotate(circuit.loop, circuit.loop.end() - 1);
  }
  return circuit;
}

}  // namespace heddle::liveness
