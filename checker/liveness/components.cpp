#include "checker/liveness/components.hpp"

#include <algorithm>

namespace heddle::liveness {

Components::Components(const Product& product, ir::Fairness fairness, Wanted wanted, const Watch& watch)
    : product_(product),
      fairness_(fairness),
      wanted_(wanted),
      watch_(watch),
      ledger_(fairness, product.graph.seats),
      marks_(product.automaton().size()) {
  if (product.automaton().can_wait()) {
    search_after_waiting();
  } else {
    search({});
  }
}

std::vector<Word>& Components::marks(std::uint32_t state) {
  if (marks_[state].empty()) marks_[state].resize(product_.graph.size());
  return marks_[state];
}

// Every node is reached in state 0, and no cycle there is accepted: so that part needs no search.
void Components::search_after_waiting() {
  for (Node node = 0; node < product_.graph.size() && !is_done(); ++node) {
    watch_.poll();
    for (const Automaton::Transition& transition : product_.transitions(0, product_.graph.valuation(node))) {
      if (transition.to == 0) continue;
      const Graph::View view = product_.graph[node];
      const std::vector<Word>& seen = marks(transition.to);
      for (const Node target : std::span(view.targets, view.actors.size())) {
        if (seen[target] == 0) search({target, transition.to});
      }
    }
  }
}

void Components::search(Vertex root) {
  for (roots_.assign(1, root); !roots_.empty() && !is_done();) {
    const Vertex next = roots_.back();
    roots_.pop_back();
    if (marks(next.state)[next.node] == 0) enter(next);
    while (!path_.empty() && !is_done()) advance();
  }
}

void Components::enter(Vertex vertex) {
  watch_.poll();
  Word& mark = marks_[vertex.state][vertex.node];
  if (product_.transitions(vertex.state, product_.graph.valuation(vertex.node)).empty()) {
    mark = closed;
    return;
  }
  open_.push_back(vertex);
  if (open_.size() == closed) throw Stopped(Stop::Size, "a cycle passed the limit of 2 billion states");
  mark = static_cast<Word>(open_.size());
  boundaries_.push_back(mark);
  path_.push_back({mark});
}

/// Follows the next arc to a new vertex, or else steps back.
void Components::advance() {
  Frame& frame = path_.back();
  const Vertex from = open_[frame.height - 1];
  const Graph::View view = product_.graph[from.node];
  const std::span<const Automaton::Transition> transitions = product_.transitions(from.state, view.valuation);
  for (; frame.transition < transitions.size(); ++frame.transition, frame.edge = 0) {
    const std::uint32_t state = transitions[frame.transition].to;
    const Word* const seen = marks(state).data();
    for (std::uint32_t edge = frame.edge; edge < view.actors.size(); ++edge) {
      const Word mark = seen[view.targets[edge]];
      if (mark == 0) {
        frame.edge = edge + 1;
        enter({view.targets[edge], state});
        return;
      }
      while (mark < boundaries_.back()) boundaries_.pop_back();
    }
  }
  const Word height = frame.height;
  path_.pop_back();
  if (boundaries_.back() != height) return;
  boundaries_.pop_back();
  const Node* const end = view.targets + view.actors.size();
  const bool has_cycle = open_.size() > height || std::find(view.targets, end, from.node) != end;
  if (has_cycle && product_.automaton().is_recurrent(from.state)) {
    close(height);
  } else {
    for (const Vertex vertex : std::span(open_).subspan(height - 1))
      marks_[vertex.state][vertex.node] = closed;
  }
  open_.resize(height - 1);
}

/// Enters the whole of a component in the ledger. An arc stays inside unless it leads to a closed vertex.
void Components::audit(Word height) {
  ledger_.clear();
  for (const Vertex vertex : std::span(open_).subspan(height - 1)) {
    watch_.poll();
    ledger_.visit(product_.graph[vertex.node].enabled);
    product_.for_each_arc(vertex, [&](const Arc& arc) {
      const Word mark = marks_[arc.to.state][arc.to.node];
      if (mark >= height && mark < closed) ledger_.take(arc);
    });
  }
}

// If all of a component is not weakly fair, no part of it is. But a part may be strongly fair, by keeping
// clear of the states in which a starved thread is enabled. That part is forgotten, and searched again.
void Components::close(Word height) {
  audit(height);
  const bool is_fair = ledger_.is_settled();
  const bool splits = !is_fair && fairness_ == ir::Fairness::Strong && ledger_.keeps_promises();
  const Word verdict = is_fair ? closed + ++fair_ : closed;
  const auto is_owed = [&](Seat seat) { return ledger_.is_owed(seat); };
  for (const Vertex vertex : std::span(open_).subspan(height - 1)) {
    const bool stays = splits && std::ranges::none_of(product_.graph[vertex.node].enabled, is_owed);
    marks_[vertex.state][vertex.node] = stays ? 0 : verdict;
    if (stays) roots_.push_back(vertex);
  }
}

}  // namespace heddle::liveness
