#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/search/offences.hpp"
#include "checker/story/narrator.hpp"

namespace heddle {

/// An execution that grows by one action at a time. It goes on past races and false properties, and ends
/// with an action that fails or leaks.
class Walk {
 public:
  /// The actions must be ones that `take` accepts.
  Walk(const ir::Program& program, const Source& source, Watch& watch, std::span<const Action> start = {});

  /// In how many ways a thread can take its next step.
  [[nodiscard]] std::size_t ways(std::uint32_t thread);
  /// Takes one of those. Its lines go to `told`.
  void take(Action action, Story& told);
  /// Takes the local work that the last thread has to do before anything that another could notice.
  void settle(Story& told);

  [[nodiscard]] const Narrator& narrator() const { return narrator_; }
  [[nodiscard]] const Schedule& schedule() const { return narrator_.story().execution.schedule; }
  /// The schedule as a reader counts it: a slight action is part of the step before it.
  [[nodiscard]] const std::vector<Schedule>& steps() const { return steps_; }
  [[nodiscard]] bool has_failed() const { return fatal_.has_value(); }
  /// That of the last action, or else the distinct ones of the current state.
  [[nodiscard]] std::vector<Violation> violations();

 private:
  Watch& watch_;
  Simulator simulator_;
  Narrator narrator_;
  std::vector<Schedule> steps_;
  std::optional<Failure> fatal_;
};

}  // namespace heddle
