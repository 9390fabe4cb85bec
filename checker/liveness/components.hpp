#pragma once

#include <cstdint>
#include <vector>

#include "checker/liveness/ledger.hpp"
#include "checker/liveness/product.hpp"

namespace heddle::liveness {

/// Splits a product into strongly connected components, and finds the *fair* ones: those that an accepted,
/// fair execution can stay in. It is Gabow's path-based search, in 4 bytes a vertex and its stacks.
class Components {
 public:
  enum class Wanted : std::uint8_t { First, All };

  Components(const Product& product, ir::Fairness fairness, Wanted wanted, const Watch& watch);

  [[nodiscard]] bool any_fair() const { return fair_ != 0; }
  /// The number, from 1, of a vertex's component if that is fair; else 0.
  [[nodiscard]] Word fair_component(Vertex vertex) const {
    const std::vector<Word>& marks = marks_[vertex.state];
    return marks.empty() || marks[vertex.node] < closed ? 0 : marks[vertex.node] - closed;
  }

 private:
  /// A mark is 0 for a vertex that is yet to be seen, then its height on `open_`, then this plus the number
  /// of its fair component.
  static constexpr Word closed = Word{1} << 31U;

  /// A vertex on the path, and its next arc.
  struct Frame {
    Word height = 0;
    std::uint32_t transition = 0;
    std::uint32_t edge = 0;
  };

  std::vector<Word>& marks(std::uint32_t state);
  [[nodiscard]] bool is_done() const { return wanted_ == Wanted::First && any_fair(); }
  void search_after_waiting();
  void search(Vertex root);
  void enter(Vertex vertex);
  void advance();
  void close(Word height);
  void audit(Word height);

  const Product& product_;
  ir::Fairness fairness_;
  Wanted wanted_;
  const Watch& watch_;
  Ledger ledger_;
  Word fair_ = 0;
  std::vector<std::vector<Word>> marks_;  ///< By state, then by node. Empty until the state is met.
  std::vector<Vertex> open_;
  std::vector<Word> boundaries_;  ///< The heights at which the components on the path begin.
  std::vector<Frame> path_;
  std::vector<Vertex> roots_;
};

}  // namespace heddle::liveness
