#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "checker/platform/team.hpp"
#include "checker/result/result.hpp"
#include "checker/search/graph_recorder.hpp"
#include "checker/search/options.hpp"
#include "checker/store/state_store.hpp"
#include "frontend/base/interface.hpp"

namespace heddle {

/// The place of a state in the order of discovery.
using Position = std::size_t;

/// What a search is for. The driver calls it, and it says how far to go.
class Visitor : public Interface {
 public:
  /// Workers may call this at once, each with its own engine.
  virtual void on_violation(Engine& /*engine*/, State& /*state*/, Position /*position*/,
                            const ViolationCause& /*cause*/) {}
  /// The quick test has left open whether a thread is stuck in a state. Workers may call this at once.
  virtual void on_doubt(Position /*position*/) {}
  /// One worker calls this while the others expand a slice of the frontier.
  virtual void beside_slice() {}
  /// Whether the successors of the slice that was just expanded are to be stored.
  [[nodiscard]] virtual bool wants_successors() const { return true; }
  /// Whether the search goes on.
  [[nodiscard]] virtual bool after_slice(bool /*ends_level*/) { return true; }
};

/// How the driver expands states.
struct Plan {
  const State* start = nullptr;  ///< In normal form. By default, the initial state.
  std::span<const por::Footprint> guess;
  /// A state with a violation has successors too, but for those of a path that fails or leaks.
  bool goes_past_violations = false;
  /// If there is one, it gets each expanded state with its edges.
  Graph* graph = nullptr;
  std::span<const Atom> atoms;
  /// In the graph, each of several equal threads has edges of its own, and a final state repeats.
  bool follows_each_thread = false;
  /// The quick test for stuck threads goes on even where a graph would be cheaper.
  bool walks_at_any_cost = false;
  /// If there is one, each worker gives it the successors, with its own number, and they are not stored.
  std::function<void(std::size_t, std::span<const Root>)> divert;
};

/// What the workers of a search have seen.
struct SearchSummary {
  Effort effort;
  Frontier frontier;
  Observations observations;
  std::vector<std::uint8_t> coverage;       ///< By site.
  std::vector<std::uint8_t> shared_shapes;  ///< By shape: whether one of its objects was marked as shared.
};

/// The one breadth-first search. It takes each level in slices: workers expand the states of a slice in
/// tasks, and then the store takes their successors in the order of the tasks. So the order of the states,
/// and all that a visitor sees between slices, is the same for any number of jobs.
class Driver {
 public:
  Driver(System& system, const SearchOptions& options, const Plan& plan);
  Driver(const Driver&) = delete;
  Driver(Driver&&) = delete;
  Driver& operator=(const Driver&) = delete;
  Driver& operator=(Driver&&) = delete;
  ~Driver();

  /// Runs until every state is expanded or the visitor has had enough. A limit throws.
  void run(Visitor& visitor);

  [[nodiscard]] std::size_t stored() const { return store_.log().size(); }
  /// With those of the slice that is under way.
  [[nodiscard]] std::size_t expanded() const { return expanded_; }
  /// Whether the quick test for stuck threads has failed in some state, or has cost too much. Only a search
  /// with a graph can then tell.
  [[nodiscard]] bool may_have_stuck_thread() const { return may_have_stuck_thread_; }
  [[nodiscard]] bool has_left_paths_out() const;
  /// What the steps so far have touched, by role.
  [[nodiscard]] std::vector<por::Footprint> footprints() const;

  [[nodiscard]] State state_at(Position position);
  /// A shortest way from the start.
  [[nodiscard]] std::vector<Transition> route_to(Position position);

  // The parts of `run` and `route_to`, for a search that sends the successors to other processes.

  struct Parent {
    Position position = 0;
    Transition transition;
  };

  [[nodiscard]] std::size_t slice_size() const;
  void expand(Position first, Position end, Visitor& visitor);
  [[nodiscard]] std::size_t shard_count() const { return store_.shard_count(); }
  /// Valid until `review_layout`.
  [[nodiscard]] std::unique_ptr<Packer> packer() { return store_.packer(); }
  void store(std::span<Batch> batches);
  /// Packs all states anew if their layout has become poor, and says whether it has.
  bool review_layout();
  /// Of the states in a stretch that lead to a root, the one with the least fingerprint.
  [[nodiscard]] Parent find_parent(Position first, Position end, Root target);

  /// Ends the search, and frees most of its memory. States and routes can still be asked for.
  [[nodiscard]] SearchSummary finish();

 private:
  class Worker;
  /// The states of one task, and where the first successor that was new among theirs stands.
  struct Task {
    Position first_parent = 0;
    Position first_child = 0;
  };

  Worker& worker(std::size_t index);

  void store_slice(Position first);
  [[nodiscard]] bool wants_new_layout();
  void repack();
  void review_stuck_tests();
  [[nodiscard]] bool is_worth_a_team() const {
    return stored() >= options_.thresholds.states_before_sharing_work;
  }
  void share_out(std::size_t count, bool is_worth_it, const std::function<void(std::size_t)>& task);

  System& system_;
  const SearchOptions& options_;
  const Plan plan_;
  Team team_;
  StateStore store_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::size_t expanded_ = 0;
  Frontier frontier_;
  bool has_sampled_ = false;
  bool may_have_stuck_thread_ = false;

  std::vector<Root> slice_;
  std::size_t task_size_ = 0;
  std::size_t task_count_ = 0;
  std::vector<Batch> batches_;             ///< By task.
  std::vector<std::vector<Word>> labels_;  ///< By task, for the graph.
  std::vector<Task> tasks_;                ///< All so far. No state points to its parent.
  Position tasks_end_ = 0;
};

}  // namespace heddle
