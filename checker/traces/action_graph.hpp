#pragma once

#include <cstdint>
#include <deque>
#include <memory_resource>
#include <optional>
#include <vector>

#include "checker/explore/expander.hpp"
#include "checker/result/result.hpp"
#include "checker/store/interner.hpp"
#include "checker/traces/notation.hpp"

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

  /// It adds its states and transitions to `effort`.
  ActionGraph(const ir::Program& program, Alphabet& alphabet, bool shows_tries, Watch& watch, Effort& effort);

  [[nodiscard]] const std::vector<Edge>& edges(Node node);

  /// Whether an execution so far ends in a fault or a deadlock, and so has no trace.
  [[nodiscard]] bool has_failure() const { return failure_.has_value(); }
  [[nodiscard]] bool has_cut() const { return (expander_.sightings.path_flags & Path::cut) != 0; }
  /// The way to the first race found, or else to the first failure.
  [[nodiscard]] std::optional<Route> route_to_violation();
  [[nodiscard]] System& system() { return system_; }

 private:
  enum class Phase : std::uint8_t { New, Open, Done };
  struct Vertex {
    std::vector<Edge> edges;
    Phase phase = Phase::New;
    bool is_passing = false;  ///< Its edges are the paths of one local step.
    Node parent = end;        ///< With `mover`, how it was first reached.
    Address mover = 0;
  };
  struct Sighting {
    Node node = end;
    Finding finding;
  };

  void settle(Node root);
  void expand(Node node);
  bool take_local_step(Node node, Address thread);
  void take_step(Node node, Address thread);
  void add_tries(Node node, Address thread, const StepDetail& detail);
  void note_failure(Node node);
  Node follow(Node node, Address thread, const Path& path, const PathDetail& told);
  Node link(Node node, Address thread, const Trace& actions, const ObjectNumbers& objects);
  Node intern(Words key);
  Words load(Node node);

  System system_;
  Expander expander_;
  Notation notation_;
  bool shows_tries_;
  Effort& effort_;
  /// A state and its `ObjectNumbers`; or 0, a label and a node, for a point between two actions of one step.
  VectorSet keys_;
  std::deque<Vertex> vertices_;
  std::optional<Sighting> race_;
  std::optional<Sighting> failure_;

  State state_;
  Words numbers_;
  State draft_;
  State key_;
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace heddle::traces
