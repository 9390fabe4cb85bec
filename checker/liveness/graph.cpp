#include "checker/liveness/graph.hpp"

#include <algorithm>

namespace heddle::liveness {

void Graph::append(Words records, Words offsets) {
  if (free_.size() < records.size()) {
    const std::size_t words =
        std::max(records.size(), std::size_t{1024} << std::min<std::size_t>(blocks_.size(), 10));
    free_ = {blocks_.emplace_back(words * sizeof(Word)).as<Word>(), words};
  }
  std::ranges::copy(records, free_.begin());
  for (const Word offset : offsets) records_.push_back(&free_[offset]);
  free_ = free_.subspan(records.size());
}

std::vector<Node> Graph::starts() const {
  if (valuation(0) != no_valuation) return {0};
  std::vector<Node> found;
  for (Node node = 0; node < size(); ++node) {
    if (valuation(node) != no_valuation) continue;
    const View view = (*this)[node];
    std::copy_if(view.targets, view.targets + view.actors.size(), std::back_inserter(found),
                 [&](Node target) { return valuation(target) != no_valuation; });
  }
  return found;
}

// Nodes are numbered in the order of the first edges to them.
std::vector<Leg> Graph::way_to(Node node) const {
  std::vector<Leg> arrivals(1);
  for (Node from = 0; arrivals.size() <= node; ++from) {
    const View view = (*this)[from];
    for (std::uint32_t edge = 0; edge < view.actors.size(); ++edge) {
      if (view.targets[edge] == arrivals.size()) arrivals.push_back({from, edge});
    }
  }
  std::vector<Leg> way;
  for (; node != 0; node = arrivals[node].from) way.push_back(arrivals[node]);
  std::ranges::reverse(way);
  return way;
}

}  // namespace heddle::liveness
