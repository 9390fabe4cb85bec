#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <vector>

#include "checker/result/schedule.hpp"
#include "checker/search/expander.hpp"
#include "checker/search/stuck.hpp"

namespace heddle {

/// Where a thread stands. The line is 0 if it has ended.
[[nodiscard]] Place place_of(const System& system, const State& state, Address cell);

/// Runs one execution, an action at a time, with no reduction. It collects no garbage, so an object keeps
/// its address and a thread its number.
class Simulator {
 public:
  Simulator(const ir::Program& program, Watch& watch);

  void restart();
  /// Goes back, or on, to a state that `state` has given.
  void restore(const State& state);

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] System& system() { return system_; }
  /// One for all the stories that it plays, which may outlive the program.
  [[nodiscard]] std::shared_ptr<const ir::Program> program_copy();
  [[nodiscard]] Engine& engine() { return expander_.engine; }
  /// By number, the address of each thread that has ever started.
  [[nodiscard]] const std::vector<Address>& threads() const { return threads_; }
  [[nodiscard]] std::uint32_t number_of(Address thread) const;
  [[nodiscard]] Line line_of(std::uint32_t thread) const {
    return place_of(system_, state_, threads_[thread]).line;
  }
  /// Whether the thread has started and not ended, and neither `init` nor the end keeps it from moving.
  [[nodiscard]] bool is_running(std::uint32_t thread);

  /// The path of an action, or null if there is none. Valid until the next call.
  [[nodiscard]] const Path* path_of(Action action);
  /// The value of a pure function with at most one parameter. Valid until the next `path_of`.
  [[nodiscard]] const Step& evaluate(Index function, Word argument) {
    return engine().stepper.evaluate(state_, function, argument);
  }
  /// Takes a path that is no fault.
  void take(const Path& path);

  /// The next step of a running thread.
  [[nodiscard]] std::shared_ptr<const ToldStep> tell_step(std::uint32_t thread,
                                                          Telling telling = Telling::SharedEvents) {
    return engine().tell(state_, threads_[thread], telling);
  }
  /// The same, but valid only until the next call, so that a long run takes no memory.
  [[nodiscard]] const ToldStep& tell_step_in_passing(std::uint32_t thread, Telling telling);
  /// Of a pure function. Valid until `restart`.
  [[nodiscard]] ToldStep tell_evaluation(Index function, Words arguments = {});

  /// A leak, a false property or a race in the current state.
  [[nodiscard]] std::optional<ViolationCause> inspect();
  /// The same, or else a deadlock.
  [[nodiscard]] std::optional<ViolationCause> inspect_fully(StuckBudget& budget);
  [[nodiscard]] std::optional<ViolationCause> inspect_fully() {
    StuckBudget budget;
    return inspect_fully(budget);
  }

 private:
  void list_threads();

  System system_;
  Expander expander_;
  const State initial_;
  State state_;
  std::vector<Address> threads_;
  std::pmr::monotonic_buffer_resource told_;
  std::shared_ptr<const ToldStep> passing_;
  std::shared_ptr<const ir::Program> program_copy_;
};

}  // namespace heddle
