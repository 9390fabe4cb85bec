#pragma once

#include <cstdint>
#include <deque>
#include <memory_resource>
#include <vector>

#include "checker/analysis/traces/merge_tree.hpp"
#include "checker/analysis/traces/notation.hpp"
#include "checker/result/result.hpp"
#include "checker/search/expander.hpp"
#include "checker/store/interner.hpp"

namespace heddle::traces {

/// The unreduced states of a program, with an action or nothing on each edge. The traces are the paths from
/// `start` to `end`. A node is expanded when its edges are first asked for, so the graph may be infinite.
///
/// A trace does not show local work, so that must not keep two accesses from being next to each other: a
/// thread whose next step is *local* takes it before any other thread moves.
class ActionGraph {
 public:
  using Node = std::uint32_t;
  static constexpr Node end = 0;
  static constexpr Node start = 1;

  struct Edge {
    Label label = Alphabet::silent;
    Node to = end;
  };

  struct Options {
    bool shows_tries = false;
    /// If not, all ways to nest the merges give the same traces, and any thread may simply move next.
    bool may_race = true;
  };

  /// The program must have no properties. It adds its states and transitions to `effort`.
  ActionGraph(const ir::Program& program, Alphabet& alphabet, Options options, Watch& watch, Effort& effort);

  [[nodiscard]] const std::vector<Edge>& edges(Node node);

  [[nodiscard]] bool has_cut() const { return has_cut_; }

 private:
  enum class Phase : std::uint8_t { New, Open, Done };
  struct Vertex {
    std::vector<Edge> edges;
    Phase phase = Phase::New;
    bool is_passing = false;  ///< Its edges are the paths of one local step.
  };

  void settle(Node root);
  void expand(Node node);
  bool take_local_step(Node node, Address thread);
  void take_step(Node node, Address thread);
  void add_tries(Node node, Address thread, const StepDetail& detail);
  void follow_merges(Node node);
  [[nodiscard]] bool is_at_dead_end(Address thread);
  Node follow(Node node, Address thread, const Path& path, const PathDetail& told);
  Node link(Node node, const Trace& actions, const ObjectNumbers& objects, const Commitments& commitments);
  Node intern(Words key);
  void load(Node node);
  [[nodiscard]] Commitments commitments_after(Address thread) const;

  System system_;
  Expander expander_;
  Notation notation_;
  MergeTree merges_;
  ThreadCodec codec_;
  Options options_;
  Effort& effort_;
  /// A state, the length of its commitments, those in pairs, and its `ObjectNumbers`; or 0, a label and a
  /// node, for a point between two actions of one step.
  VectorSet keys_;
  std::deque<Vertex> vertices_;
  bool has_cut_ = false;
  /// The globals of an open program, with their first values. After `init` no read sees what they hold, so
  /// every node has these values, and states that differ only there are one.
  std::vector<Change> open_cells_;

  State state_;
  Commitments commitments_;
  Words numbers_;
  State draft_;
  State key_;
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace heddle::traces
