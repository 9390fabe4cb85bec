#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "checker/result/watch.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// A node of a graph, in one of several copies of that graph, such as one for each state of an automaton.
struct Vertex {
  Node node = 0;
  std::uint32_t layer = 0;

  friend bool operator==(const Vertex&, const Vertex&) = default;
};

/// How far the listing of a vertex's successors has come. It starts as zeros.
struct SuccessorCursor {
  std::uint32_t group = 0;
  std::uint32_t edge = 0;
};

/// Gabow's path-based search for strongly connected components, in 4 bytes a vertex and its stacks. It stores
/// no edges. A `Digraph` has
///
///     bool is_dead_end(Vertex)                              it is sure to have no successor
///     void scan(Vertex, SuccessorCursor&, visit)            calls `visit(Vertex)` until that gives false
///     bool close(std::span<const Vertex>, bool has_cycle)   takes a component; false ends the search
class ComponentSearch {
 public:
  ComponentSearch(std::size_t nodes, const Watch& watch) : nodes_(nodes), watch_(watch) {}

  /// Closes each component that can be reached from `root`, after all those that it leads to. Gives false if
  /// the digraph has ended the search.
  template <class Digraph>
  bool search(Vertex root, Digraph& digraph) {
    if (mark(root) != 0) return true;
    for (roots_.assign(1, root); !roots_.empty();) {
      const Vertex next = roots_.back();
      roots_.pop_back();
      if (mark(next) == 0) enter(next, digraph);
      while (!path_.empty()) {
        if (!advance(digraph)) return false;
      }
    }
    return true;
  }

  // These are for `close`, about the component that it has.

  /// The place of a vertex among the members, if it is one.
  [[nodiscard]] std::optional<std::size_t> member(Vertex vertex) {
    const Word height = vertex.node < nodes_ ? mark(vertex) : 0;
    return height >= base_ && height < closed ? std::optional(height - base_) : std::nullopt;
  }
  /// Gives the members a label other than 0.
  void label_members(Word label) { label_ = label; }
  /// Has a member searched again, along with the others that are reopened.
  void reopen(Vertex vertex) { reopened_.push_back(vertex); }

  /// That of a vertex in a closed component; otherwise 0.
  [[nodiscard]] Word label(Vertex vertex) const {
    if (vertex.node >= nodes_ || vertex.layer >= marks_.size() || marks_[vertex.layer].empty()) return 0;
    const Word found = marks_[vertex.layer][vertex.node];
    return found < closed ? 0 : found - closed;
  }

 private:
  /// A mark is 0 for a vertex that is yet to be seen, then its height on `open_`, then this plus its label.
  static constexpr Word closed = Word{1} << 31U;

  /// A vertex on the path.
  struct Frame {
    Word height : 31 = 0;
    Word has_loop : 1 = 0;
    SuccessorCursor cursor;
  };

  Word& mark(Vertex vertex) {
    if (vertex.layer >= marks_.size() || marks_[vertex.layer].empty()) [[unlikely]] {
      if (vertex.layer >= marks_.size()) marks_.resize(vertex.layer + 1);
      marks_[vertex.layer].resize(nodes_);
    }
    return marks_[vertex.layer][vertex.node];
  }

  template <class Digraph>
  void enter(Vertex vertex, Digraph& digraph) {
    watch_.poll();
    if (digraph.is_dead_end(vertex)) {
      mark(vertex) = closed;
      return;
    }
    open_.push_back(vertex);
    if (open_.size() == closed) throw Stopped(Stop::Size, "a cycle passed the limit of 2 billion states");
    const auto height = mark(vertex) = static_cast<Word>(open_.size());
    boundaries_.push_back(height);
    path_.push_back({.height = height & ~closed});
  }

  /// Follows the next edge to a new vertex, or else steps back.
  template <class Digraph>
  bool advance(Digraph& digraph) {
    Frame& frame = path_.back();
    const Word height = frame.height;
    std::optional<Vertex> unseen;
    digraph.scan(open_[height - 1], frame.cursor, [&](Vertex to) {
      if (to.node >= nodes_) return true;
      const Word seen = mark(to);
      if (seen == 0) unseen = to;
      if (seen == height) frame.has_loop = 1;
      while (seen != 0 && seen < boundaries_.back()) boundaries_.pop_back();
      return seen != 0;
    });
    if (unseen) {
      enter(*unseen, digraph);
      return true;
    }
    const bool has_cycle = frame.has_loop != 0 || open_.size() > height;
    path_.pop_back();
    if (boundaries_.back() != height) return true;
    boundaries_.pop_back();

    base_ = height;
    label_ = 0;
    const std::span<const Vertex> members = std::span(open_).subspan(height - 1);
    const bool goes_on = digraph.close(members, has_cycle);
    for (const Vertex vertex : members) marks_[vertex.layer][vertex.node] = closed + label_;
    for (const Vertex vertex : reopened_) {
      marks_[vertex.layer][vertex.node] = 0;
      roots_.push_back(vertex);
    }
    reopened_.clear();
    open_.resize(height - 1);
    return goes_on;
  }

  std::size_t nodes_;
  const Watch& watch_;
  std::vector<std::vector<Word>> marks_;  ///< By layer, then by node. Empty until the layer is met.
  std::vector<Vertex> open_;
  std::vector<Word> boundaries_;  ///< The heights at which the components on the path begin.
  std::vector<Frame> path_;
  std::vector<Vertex> roots_;
  std::vector<Vertex> reopened_;
  Word base_ = 0;
  Word label_ = 0;
};

}  // namespace heddle
