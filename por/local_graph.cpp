#include "por/local_graph.hpp"

#include <algorithm>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>
#include <utility>

namespace heddle::por {

bool LocalGraph::is_outdated(const std::vector<Usage>& usage) const {
  return std::ranges::any_of(trusted_,
                             [&](Location location) { return !usage[location].writers.at_most(role_); });
}

std::vector<std::size_t> LocalGraph::components(bool stops_at_messages) const {
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  for (Index node = 0; node < nodes_.size(); ++node) {
    if (stops_at_messages && nodes_[node].uses_up != Mask{}) continue;
    for (const Index next : nodes_[node].next) edges.emplace_back(node, next);
  }
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, edges.begin(), edges.end(),
                                                   nodes_.size());
  std::vector<std::size_t> component(nodes_.size());
  boost::strong_components(
      graph, boost::make_iterator_property_map(component.begin(), get(boost::vertex_index, graph)));
  return component;
}

std::optional<Mask> LocalGraph::fuel(const std::unordered_set<const ir::Instruction*>& cyclic_jumps) const {
  const auto is_cyclic = [&](const ir::Instruction* jump) { return cyclic_jumps.contains(jump); };
  if (!unfollowed_jumps_.empty()) return std::nullopt;
  const std::vector<std::size_t> component = components(true);
  Mask channels;
  bool loops = false;
  for (Index index = 0; index < nodes_.size(); ++index) {
    const Node& node = nodes_[index];
    channels |= node.uses_up;
    if (!is_cyclic(node.jump_back)) continue;
    loops = true;
    if (std::ranges::any_of(node.next, [&](Index next) { return component[next] == component[index]; }))
      return std::nullopt;
  }
  return loops ? std::optional(channels) : std::nullopt;
}

void LocalGraph::finish(std::unordered_set<const ir::Instruction*>& cyclic_jumps) {
  const std::vector<std::size_t> component = components(false);
  std::vector<Footprint> futures(nodes_.size());
  std::vector<Index> order(nodes_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index node) { return component[node]; });
  for (const Index index : order) {
    const Node& node = nodes_[index];
    futures[component[index]] |= node.footprint;
    for (const Index next : node.next) {
      futures[component[index]] |= futures[component[next]];
      if (node.jump_back != nullptr && component[next] == component[index])
        cyclic_jumps.insert(node.jump_back);
    }
  }
  for (Index node = 0; node < nodes_.size(); ++node) nodes_[node].footprint = futures[component[node]];
  cyclic_jumps.insert(unfollowed_jumps_.begin(), unfollowed_jumps_.end());
}

// The thread is at one of the nodes whose known slots agree with its own, so the union of their futures
// covers its future. But a rendezvous can stop it in local code, where its own way may have left no node.
Footprint LocalGraph::future(std::span<const FrameView> frames) const {
  const Footprint anything{Mask::everything(), Mask::everything()};
  const FrameView& top = frames.back();
  const bool is_at_start = frames.size() == 1 && top.pc == 0;
  if (!is_at_start && may_skip(program_->functions[top.function].code[top.pc], top.pc, frames.size()))
    return anything;
  const auto agrees = [&](const Known& known) {
    return frames[known.depth].slots[known.slot] == static_cast<std::uint32_t>(known.value);
  };
  Footprint future;
  bool found = false;
  Position position;
  for (const FrameView& frame : frames) {
    position.insert(position.end(), {frame.function, frame.pc});
    const auto here = at_.find(position);
    if (here == at_.end()) continue;
    for (const Index index : here->second) {
      const Node& node = nodes_[index];
      // Inside a call the arguments are gone from the caller's frame, so its slots tell nothing.
      if (&frame == &top ? std::ranges::all_of(node.known, agrees) : node.covers_call) {
        future |= node.footprint;
        found = true;
      }
    }
  }
  return found ? future : anything;
}

}  // namespace heddle::por
