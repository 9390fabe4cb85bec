#include "checker/explore/state_graph.hpp"

#include <type_traits>

namespace heddle {

StateGraph::StateGraph(System& system, std::size_t max_states) {
  Expander expander(system);
  static_cast<void>(states_.intern(expander.engine.initial_state()));
  State current;
  State next;
  while (nodes_.size() < states_.size()) {
    system.watch.poll();
    if (states_.size() > max_states) throw Stopped(Stop::States);
    const Words words = state(nodes_.size());
    current.assign(words.begin(), words.end());
    Node node;
    node.finding = expander.expand(current, [&](Hop hop, auto successor) {
      if constexpr (std::is_same_v<decltype(successor), Words>) {
        node.edges.push_back({states_.intern(successor) - 1, hop});
      } else {
        take(next = current, {successor});
        node.edges.push_back({states_.intern(next) - 1, hop});
      }
    });
    if (node.finding) node.edges.clear();
    node.is_final = expander.is_final();
    nodes_.push_back(std::move(node));
  }
}

}  // namespace heddle
