#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checker/api/job.hpp"
#include "checker/result/scene.hpp"

namespace heddle {

/// One execution that grows by an action at a time, without reduction. It goes on past races and false
/// properties, and ends with an action that fails or leaks. Threads are numbered in the order in which they
/// start. A limit of the job throws `Stopped`, after which the simulation must not be used.
class Simulation {
 public:
  Simulation(Job& job, Model model);
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  [[nodiscard]] std::vector<std::string> thread_names() const;
  /// In how many ways a thread can take its next action.
  [[nodiscard]] std::size_t ways(std::uint32_t thread) const;
  /// These throw `InputError` for an action that is not among those. `take` gives the lines that it adds.
  [[nodiscard]] Preview preview(Action action) const;
  Story take(std::span<const Action> actions);
  /// Takes an action, and then the local work of its thread up to the next that another could notice.
  Story take_step(Action action);
  /// Goes back to just after so many of `steps`.
  void rewind(std::size_t length);

  [[nodiscard]] const Model& model() const;
  /// The actions so far, as a reader counts them: local work is part of the step before it.
  [[nodiscard]] const std::vector<Schedule>& steps() const;
  /// With all that it takes to run it again. It takes time in proportion to the execution.
  [[nodiscard]] Story story() const;
  [[nodiscard]] SceneView scene() const;
  /// The value of a pure expression, which may name the locals of a thread. Throws `InputError` if it is
  /// none.
  [[nodiscard]] std::string evaluate(const std::string& expression,
                                     std::optional<std::uint32_t> thread) const;

  [[nodiscard]] bool has_failed() const;
  /// That of the last action, or else the distinct ones of the current state. Their stories take time in
  /// proportion to the execution.
  [[nodiscard]] std::vector<Violation> violations(bool with_stories) const;
  /// The fewest actions to another violation, if one can be reached.
  [[nodiscard]] std::optional<Schedule> way_to_violation() const;

 private:
  struct Parts;

  void check(Action action) const;
  void play(Action action, Story& told);

  std::unique_ptr<Parts> parts_;
};

}  // namespace heddle
