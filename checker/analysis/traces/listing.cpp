#include "checker/analysis/traces/listing.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <unordered_map>
#include <utility>

namespace heddle::traces {
namespace {

using Count =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

struct TraceCounts {
  Count all;
  Count aborting;
  std::vector<std::size_t> lengths;  ///< That some trace has, in order.
  bool goes_on = false;
};

TraceCounts count_traces(const Automaton& automaton, std::size_t max_length, const Watch& watch) {
  TraceCounts counts;
  std::unordered_map<std::uint32_t, Count> ways{{0, 1}};
  for (std::size_t length = 0; length <= max_length && !ways.empty(); ++length) {
    bool has_trace = false;
    for (const auto& [state, count] : std::exchange(ways, {})) {
      watch.poll();
      has_trace = has_trace || automaton.states[state].accepts;
      if (automaton.states[state].accepts) counts.all += count;
      for (const Automaton::Edge& edge : automaton.states[state].edges) {
        ways[edge.to] += count;
        if (edge.label == Alphabet::abort && length < max_length) counts.aborting += count;
      }
    }
    if (has_trace) counts.lengths.push_back(length);
  }
  counts.goes_on = !ways.empty();
  return counts;
}

/// Lists traces one length at a time. It never enters a state from which no trace of that length ends.
class Lister {
 public:
  Lister(const Automaton& automaton, const Alphabet& alphabet, const Watch& watch)
      : states_(automaton.states),
        alphabet_(alphabet),
        watch_(watch),
        sources_(predecessors(automaton)),
        ending_in_(1) {
    for (std::uint32_t state = 0; state < states_.size(); ++state) {
      if (states_[state].accepts) ending_in_[0].push_back(state);
    }
  }

  void add(std::size_t length, std::size_t limit, std::vector<std::string>& traces) {
    while (ending_in_.size() <= length) add_layer();
    std::vector<std::pair<std::uint32_t, std::size_t>> stack{{0, 0}};
    Trace trace;
    while (!stack.empty() && traces.size() < limit) {
      watch_.poll();
      trace.resize(stack.size() - 1);
      const std::vector<Automaton::Edge>& edges = states_[stack.back().first].edges;
      const std::size_t next = stack.back().second++;
      if (trace.size() == length) traces.push_back(alphabet_.text(trace));
      if (trace.size() == length || next == edges.size()) {
        stack.pop_back();
      } else if (std::ranges::binary_search(ending_in_[length - stack.size()], edges[next].to)) {
        trace.push_back(edges[next].label);
        stack.emplace_back(edges[next].to, 0);
      }
    }
  }

 private:
  void add_layer() {
    watch_.poll();
    std::vector<std::uint32_t> layer;
    for (const std::uint32_t state : ending_in_.back())
      layer.insert(layer.end(), sources_[state].begin(), sources_[state].end());
    std::ranges::sort(layer);
    ending_in_.emplace_back(layer.begin(), std::ranges::unique(layer).begin());
  }

  const std::vector<Automaton::State>& states_;
  const Alphabet& alphabet_;
  const Watch& watch_;
  std::vector<std::vector<std::uint32_t>> sources_;
  /// By n, in order, the states from which a trace can end in exactly n more actions.
  std::vector<std::vector<std::uint32_t>> ending_in_;
};

}  // namespace

TraceList list_of(const Automaton& automaton, const Alphabet& alphabet, std::size_t limit,
                  std::size_t max_length, const Watch& watch) {
  const TraceCounts counts = count_traces(automaton, max_length, watch);
  TraceList list{.max_length = max_length,
                 .count = counts.all.str(),
                 .aborting = counts.aborting.str(),
                 .goes_on = counts.goes_on,
                 .is_endless = automaton.states[0].is_endless};
  Lister lister(automaton, alphabet, watch);
  for (const std::size_t length : counts.lengths) {
    if (list.traces.size() < limit) lister.add(length, limit, list.traces);
  }
  list.left_out = (counts.all - list.traces.size()).str();
  return list;
}

}  // namespace heddle::traces
