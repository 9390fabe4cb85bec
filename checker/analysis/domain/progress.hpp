#pragma once

#include <cstddef>
#include <vector>

#include "checker/analysis/domain/run.hpp"

namespace heddle::domain {

/// Shows that no thread is stuck: from each abstract state, whatever its numbers are, each thread that is no
/// daemon can come to make progress. A path that depends on the numbers may not exist for all of them, so it
/// counts only together with all other paths of its step.
class ProgressGraph {
 public:
  /// A thread's goal is to make progress. It is met already if the execution does not wait for the thread.
  struct Goal {
    Address thread = 0;
    bool is_met = false;
  };

  /// Starts on a state. One that is never opened has no goals.
  void open(std::size_t state, std::vector<Goal> goals);
  /// Adds a step of the state that was opened last. Its paths follow, in order.
  void add_step(Address thread, const ToldStep& told);
  /// `collector` has just made the state `target` out of the path's result.
  void add_path(const Path& path, const PathDetail& detail, std::size_t target, const Collector& collector);
  /// From now on a wider state stands for this one.
  void replace(std::size_t state, std::size_t wider);

  [[nodiscard]] bool proves_progress(const Watch& watch);

 private:
  struct Transition {
    std::size_t target = 0;
    bool progresses = false;
    bool is_certain = false;     ///< It exists for all numbers.
    std::vector<Address> moved;  ///< By goal, where the thread is in the target.
  };
  struct ThreadStep {
    Address thread = 0;
    bool is_total = false;  ///< For all numbers, one of its transitions exists.
    std::vector<Transition> transitions;
  };
  struct Vertex {
    std::vector<Goal> goals;
    std::vector<ThreadStep> steps;
    std::size_t wider = 0;  ///< 0 if there is none.
  };

  Vertex& vertex(std::size_t state);
  [[nodiscard]] bool is_met(std::size_t state, Address thread) const;
  [[nodiscard]] bool meets(const ThreadStep& step, std::size_t goal, Address thread) const;

  std::vector<Vertex> vertices_;
  std::size_t open_ = 0;
};

}  // namespace heddle::domain
