#include "checker/analysis/traces/automaton.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace heddle::traces {
namespace {

using Node = ActionGraph::Node;

class SubsetBuilder {
 public:
  SubsetBuilder(ActionGraph& graph, const Alphabet& alphabet, const Watch& watch)
      : graph_(graph), alphabet_(alphabet), watch_(watch) {}

  Automaton build(std::size_t max_length) && {
    state_of({ActionGraph::start});
    std::uint32_t next = 0;
    for (std::size_t length = 0; length <= max_length && next < automaton_.states.size(); ++length) {
      for (const std::size_t level_end = automaton_.states.size(); next < level_end; ++next) add_edges(next);
    }
    return std::move(automaton_);
  }

 private:
  /// The state for all that silent edges lead to from `pending`. Nodes with no other edges do not count.
  std::uint32_t state_of(std::vector<Node> pending) {
    std::vector<Node> members;
    ++round_;
    while (!pending.empty()) {
      watch_.poll();
      const Node node = pending.back();
      pending.pop_back();
      if (node >= seen_in_.size()) seen_in_.resize(2 * std::size_t{node} + 1);
      if (std::exchange(seen_in_[node], round_) == round_) continue;
      bool counts = node == ActionGraph::end;
      for (const ActionGraph::Edge& edge : graph_.edges(node)) {
        if (edge.label == Alphabet::silent) pending.push_back(edge.to);
        counts = counts || edge.label != Alphabet::silent;
      }
      if (counts) members.push_back(node);
    }
    std::ranges::sort(members);
    const std::uint32_t state = subsets_.intern(members) - 1;
    if (state == automaton_.states.size())
      automaton_.states.push_back({.accepts = !members.empty() && members.front() == ActionGraph::end});
    return state;
  }

  void add_edges(std::uint32_t state) {
    std::map<Label, std::vector<Node>> targets;
    for (const Node node : subsets_[state + 1]) {
      for (const ActionGraph::Edge& edge : graph_.edges(node)) {
        if (edge.label != Alphabet::silent) targets[edge.label].push_back(edge.to);
      }
    }
    std::vector<Automaton::Edge> edges;
    edges.reserve(targets.size());
    for (auto& [label, nodes] : targets) edges.push_back({label, state_of(std::move(nodes))});
    std::ranges::sort(
        edges, [&](Label a, Label b) { return alphabet_.comes_before(a, b); }, &Automaton::Edge::label);
    automaton_.states[state].edges = std::move(edges);
    automaton_.states[state].is_known = true;
  }

  ActionGraph& graph_;
  const Alphabet& alphabet_;
  const Watch& watch_;
  Automaton automaton_;
  VectorSet subsets_;
  std::vector<std::uint64_t> seen_in_;  ///< By node, the last round.
  std::uint64_t round_ = 0;
};

// States are peeled off from the far end: those that remain can reach a cycle.
void mark_endless_and_trim(Automaton& automaton) {
  std::vector<Automaton::State>& states = automaton.states;
  const std::vector<std::vector<std::uint32_t>> sources = predecessors(automaton);
  std::vector<std::size_t> unpeeled(states.size());
  std::vector<std::uint32_t> ready;
  for (std::uint32_t state = 0; state < states.size(); ++state) {
    unpeeled[state] = states[state].edges.size();
    states[state].is_endless = true;
    if (unpeeled[state] == 0) ready.push_back(state);
  }
  const auto is_dead_end = [&](const Automaton::Edge& edge) {
    const Automaton::State& to = states[edge.to];
    return to.is_known && !to.accepts && !to.is_endless && to.edges.empty();
  };
  while (!ready.empty()) {
    const std::uint32_t state = ready.back();
    ready.pop_back();
    states[state].is_endless = false;
    std::erase_if(states[state].edges, is_dead_end);
    for (const std::uint32_t source : sources[state]) {
      if (--unpeeled[source] == 0) ready.push_back(source);
    }
  }
  for (Automaton::State& state : states) std::erase_if(state.edges, is_dead_end);
}

}  // namespace

Automaton determinise(ActionGraph& graph, const Alphabet& alphabet, std::size_t max_length,
                      const Watch& watch) {
  Automaton automaton = SubsetBuilder(graph, alphabet, watch).build(max_length);
  mark_endless_and_trim(automaton);
  return automaton;
}

std::vector<std::vector<std::uint32_t>> predecessors(const Automaton& automaton) {
  std::vector<std::vector<std::uint32_t>> sources(automaton.states.size());
  for (std::uint32_t state = 0; state < sources.size(); ++state) {
    for (const Automaton::Edge& edge : automaton.states[state].edges) sources[edge.to].push_back(state);
  }
  return sources;
}

}  // namespace heddle::traces
