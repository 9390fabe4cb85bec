#include "checker/analysis/traces/product.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_set>

namespace heddle::traces {
namespace {

/// Where an automaton is after an action that it does not have.
constexpr std::uint32_t nowhere = UINT32_MAX;

struct StatePair {
  std::array<std::uint32_t, 2> states{};
  std::size_t parent = 0;
  Label label = Alphabet::silent;
};

const Automaton::State& state_in(const Automaton& automaton, std::uint32_t state) {
  static const Automaton::State dead{.is_known = true};
  return state == nowhere ? dead : automaton.states[state];
}

Trace trace_to(const std::vector<StatePair>& pairs, std::size_t pair) {
  Trace trace;
  for (; pair != 0; pair = pairs[pair].parent) trace.push_back(pairs[pair].label);
  std::ranges::reverse(trace);
  return trace;
}

}  // namespace

Comparison compare(const Automaton& first, const Automaton& second, const Alphabet& alphabet,
                   const Watch& watch) {
  Comparison result;
  std::vector<StatePair> pairs(1);
  std::unordered_set<std::uint64_t> seen{0};
  for (std::size_t next = 0; next < pairs.size(); ++next) {
    watch.poll();
    const Automaton::State& a = state_in(first, pairs[next].states[0]);
    const Automaton::State& b = state_in(second, pairs[next].states[1]);
    if (a.accepts != b.accepts) return {Witness{trace_to(pairs, next), a.accepts}};
    if (a.is_endless != b.is_endless && !result.witness)
      result.witness = {trace_to(pairs, next), a.is_endless, true};
    // Past an unknown state, a difference might not be the shortest.
    result.is_complete = result.is_complete && a.is_known && b.is_known;
    if (!result.is_complete) continue;

    const auto by_text = [&](Label x, Label y) { return alphabet.comes_before(x, y); };
    std::map<Label, std::array<std::uint32_t, 2>, decltype(by_text)> steps(by_text);
    for (const Automaton::Edge& edge : a.edges) steps[edge.label] = {edge.to, nowhere};
    for (const Automaton::Edge& edge : b.edges)
      steps.try_emplace(edge.label, std::array{nowhere, nowhere}).first->second[1] = edge.to;
    for (const auto& [label, to] : steps) {
      if (seen.insert(std::uint64_t{to[0]} << 32U | to[1]).second) pairs.push_back({to, next, label});
    }
  }
  if (!result.is_complete) result.witness.reset();
  return result;
}

}  // namespace heddle::traces
