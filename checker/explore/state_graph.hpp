#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checker/explore/expander.hpp"
#include "checker/store/interner.hpp"

namespace heddle {

/// A system's states and transitions, all kept, for counting and drawing. It is simple and not compact, so
/// it suits small systems. State 0 is the initial one, and a state with a violation has no edges.
class StateGraph {
 public:
  struct Edge {
    std::uint32_t to = 0;
    Hop hop;
  };
  struct Node {
    std::vector<Edge> edges;
    std::optional<Finding> finding;
    bool is_final = false;
  };

  /// Throws `Stopped` past `max_states`.
  StateGraph(System& system, std::size_t max_states);

  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  [[nodiscard]] Words state(std::size_t node) const { return states_[static_cast<Word>(node + 1)]; }

 private:
  VectorSet states_;
  std::vector<Node> nodes_;
};

}  // namespace heddle
