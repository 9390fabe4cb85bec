#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "checker/machine/machine.hpp"
#include "checker/machine/step_tree.hpp"
#include "checker/result/thresholds.hpp"

namespace heddle {

/// The machine behind a cache. A thread does the same whenever its chunk and the cells that it reads are
/// the same, and in a large search that is nearly always. Each worker has its own.
class Stepper {
 public:
  explicit Stepper(System& system);

  /// The steps given so far may be gone after this.
  void forget_recent() {
    if (is_dirty_) [[unlikely]] {
      tidy();
    }
  }

  [[nodiscard, gnu::always_inline]] const Step& step(State& state, Address thread) {
    ++lookups_;
    const Step* const known = steps_.find(thread, state[thread], state);
    return known != nullptr ? *known : run_step(state, thread);
  }

  /// A pure function with at most one parameter.
  [[nodiscard]] const Step& evaluate(State& state, Index function, Word argument = 0) {
    ++lookups_;
    const Step* const known = values_.find(function, argument, state);
    return known != nullptr ? *known : run_function(state, function, argument);
  }

  /// The cached steps and values. What they hold stays in place until `generation` changes.
  [[nodiscard]] const StepTree& steps() const { return steps_; }
  [[nodiscard]] const StepTree& values() const { return values_; }
  [[nodiscard]] std::uint64_t generation() const { return generation_; }

  [[nodiscard]] Machine& machine() { return machine_; }

  std::size_t most_kept_bytes = Thresholds().bytes_of_cached_steps;

 private:
  const Step& run_step(State& state, Address thread);
  const Step& run_function(State& state, Index function, Word argument);
  [[nodiscard]] bool is_worth_keeping();
  void tidy();

  const ir::Program& program_;
  Machine machine_;
  StepTree steps_;   ///< By the address of the thread.
  StepTree values_;  ///< By function.
  std::uint64_t generation_ = 0;
  std::uint64_t lookups_ = 0;
  std::uint64_t misses_ = 0;
  std::uint64_t paused_until_ = 0;  ///< Nothing is kept before this many lookups.
  std::uint64_t window_start_ = 0;
  std::uint64_t misses_in_window_ = 0;
  bool is_dirty_ = false;
  std::vector<std::byte> recent_buffer_;
  std::pmr::monotonic_buffer_resource recent_;
};

}  // namespace heddle
