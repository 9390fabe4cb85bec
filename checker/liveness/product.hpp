#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "checker/liveness/automaton.hpp"
#include "checker/liveness/graph.hpp"

namespace heddle::liveness {

/// A node, and the state of the automaton before it has read that node's letter.
struct Vertex {
  Node node = 0;
  std::uint32_t state = 0;

  friend bool operator==(const Vertex&, const Vertex&) = default;
};

struct Arc {
  Vertex to;
  std::uint32_t edge = 0;
  Word actor = 0;
  Promises put_off = 0;
};

/// The executions of a graph that an automaton accepts, from the vertex {0, 0}. Its arcs are never stored.
class Product {
 public:
  /// Those on which a formula holds. `atoms` gives the functions of the bits from `first_bit` on.
  Product(const Graph& of, const ir::Formula& formula, std::span<const ir::Index> atoms,
          std::size_t first_bit, const Watch& watch);
  /// All executions.
  explicit Product(const Graph& of) : graph(of), letters_(of.valuations.size() + 1) {}

  [[nodiscard]] const Automaton& automaton() const { return automaton_; }
  [[nodiscard]] std::span<const Automaton::Transition> transitions(std::uint32_t state,
                                                                   Word valuation) const {
    if (valuation == Graph::no_valuation) return {&during_init, 1};
    return automaton_.transitions(state, letters_[valuation]);
  }

  template <class Visit>
  void for_each_arc(Vertex from, Visit visit) const {
    const Graph::View view = graph[from.node];
    for (const Automaton::Transition& transition : transitions(from.state, view.valuation)) {
      for (std::uint32_t edge = 0; edge < view.actors.size(); ++edge)
        visit(Arc{{view.targets[edge], transition.to}, edge, view.actors[edge], transition.put_off});
    }
  }

  const Graph& graph;

 private:
  static constexpr Automaton::Transition during_init{0, all_promises};

  std::vector<std::uint32_t> letters_;  ///< By valuation.
  Automaton automaton_;
};

}  // namespace heddle::liveness
