#pragma once

#include <initializer_list>
#include <memory>
#include <vector>

#include "checker/search/simulator.hpp"
#include "checker/search/violation_cause.hpp"

namespace heddle {

/// Follows transitions through the states of a reduced system, and does the same in a simulator, one plain
/// action at a time. It keeps track of how symmetry and the collector rename threads and objects. If the two
/// ever disagree, that is a fault in heddle, and it throws `std::logic_error`.
class Lift {
 public:
  /// From the initial state.
  Lift(System& reduced, Simulator& simulator);
  /// From the simulator's state, through the normal forms of its own system.
  explicit Lift(Simulator& simulator);

  /// Goes back to the initial state.
  void restart();
  void follow(Transition transition);
  /// Takes two threads whose next steps race up to the first accesses that do.
  void meet(Address first, Address second);

  /// Takes each blocked thread through the prefix of its step, up to the action that blocks.
  void take_prefixes();

  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] Schedule take_schedule() { return std::move(schedule_); }
  /// The reduced system's state.
  [[nodiscard]] const State& state() const { return state_; }

 private:
  /// An access that a thread is about to make after the first `length` actions of one path of its step.
  struct Approach {
    Access access;
    std::size_t path = 0;
    std::size_t length = 0;
  };
  struct Approaches {
    std::vector<Schedule> paths;
    std::vector<Approach> all;
  };

  std::shared_ptr<const ToldStep> tell(Address thread) {
    return engine_.tell(state_, thread, Telling::NoEvents, plain_);
  }
  void take_path(Address thread, const ToldStep& told, std::size_t index);
  void follow_renamed(Transition transition);
  /// Gives the ids in `state_` the simulator's names, and says where some threads are then.
  void adopt_names(std::initializer_list<Address*> threads);
  std::size_t same_path(const ToldStep& told, Transition transition);
  Schedule run(Address thread, const PathDetail& path, Approaches* approaches = nullptr);
  Approaches approaches_of(Address thread);
  void rename(std::size_t old_length);

  Engine engine_;
  Simulator& simulator_;
  State state_;
  std::vector<Address> plain_;  ///< By address in `state_`, the same cell in the simulator.
  std::vector<Word> names_;     ///< Likewise for the numbers of symmetric ids, if the system renames those.
  Schedule schedule_;
  std::pmr::monotonic_buffer_resource memory_;
};

/// The plain actions of a route, the one that ends in a fault included.
[[nodiscard]] Schedule lift(System& reduced, const Route& route, Simulator& simulator);

}  // namespace heddle
