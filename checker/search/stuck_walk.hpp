#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_set>
#include <vector>

#include "checker/machine/engine.hpp"

namespace heddle {

/// Hashes of a state and a thread that can advance from there. It spares whoever asks about one state after
/// the next from walking the same way again. Being inexact, it must have no say in a proof.
using ClearedThreads = std::unordered_set<std::uint64_t>;

/// The quick way to show that no thread of a state is stuck: one run with a fixed seed, until each thread
/// that is no daemon has had a chance to advance, or something could be cut or fail.
class StuckWalk {
 public:
  StuckWalk(Engine& engine, std::size_t most_steps, ClearedThreads* cleared = nullptr)
      : engine_(engine), most_steps_(most_steps), cleared_(cleared) {}

  /// The threads of a state that the run does not clear. It makes the engine forget its recent steps.
  [[nodiscard]] std::vector<Address> suspects(const State& state);
  /// The same for one state after another. Says whether this is the first that has a suspect.
  [[nodiscard]] bool fails_first(const State& state) {
    return !has_failed_ && (has_failed_ = !suspects(state).empty());
  }

  [[nodiscard]] bool has_failed() const { return has_failed_; }
  /// Of all its runs.
  [[nodiscard]] std::size_t steps() const { return steps_; }

 private:
  struct Suspect {
    Address at_start;
    Address now;
    std::vector<std::uint64_t> trail;  ///< Only with `cleared_`.
  };

  void walk();
  bool is_cleared(Suspect& suspect);
  /// False if there is no way on.
  bool take_step(std::size_t random);

  Engine& engine_;
  std::size_t most_steps_;
  ClearedThreads* cleared_;
  std::size_t steps_ = 0;
  bool has_failed_ = false;
  State state_;
  std::vector<LiveThread> live_threads_;
  std::vector<Suspect> suspects_;
};

}  // namespace heddle
