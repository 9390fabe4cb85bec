#include "checker/machine/stepper.hpp"

#include <algorithm>

#include "checker/machine/arena.hpp"

namespace heddle {
namespace {

/// A step that reads more than this is unlikely to come again.
constexpr std::size_t max_inputs = 256;
constexpr std::uint64_t window = 2048;

}  // namespace

Stepper::Stepper(System& system)
    : program_(system.program),
      machine_(system),
      recent_buffer_(std::size_t{16} << 10U),
      recent_(recent_buffer_.data(), recent_buffer_.size()) {}

const Step& Stepper::run_step(State& state, Address thread) {
  const Step step = machine_.step(state, thread, recent_);
  if (!is_worth_keeping()) return copy_into(recent_, std::span(&step, 1)).front();
  return steps_.add(thread, state[thread], machine_.workspace().inputs().subspan(1), step);
}

const Step& Stepper::run_function(State& state, Index function, Word argument) {
  const Step step =
      machine_.evaluate(state, function, Words(&argument, program_.functions[function].parameters), recent_);
  if (!is_worth_keeping()) return copy_into(recent_, std::span(&step, 1)).front();
  return values_.add(function, argument, machine_.workspace().inputs(), step);
}

/// Of what the machine has just run.
bool Stepper::is_worth_keeping() {
  is_dirty_ = true;
  ++misses_;
  // A run that never repeats a step, such as a count to a million, would only fill the cache.
  if (lookups_ >= paused_until_ && ++misses_in_window_ == window) {
    if (lookups_ - std::max(window_start_, paused_until_) < window + window / 16)
      paused_until_ = lookups_ + 8 * window;
    misses_in_window_ = 0;
    window_start_ = lookups_;
  }
  const Workspace& space = machine_.workspace();
  return space.is_repeatable() && space.inputs().size() <= max_inputs && lookups_ >= paused_until_;
}

// A full cache starts afresh. If it filled up with few hits, it rests for a while first.
void Stepper::tidy() {
  is_dirty_ = false;
  recent_.release();
  if (steps_.bytes() + values_.bytes() < most_kept_bytes) return;
  const std::uint64_t active = lookups_ - std::min(lookups_, paused_until_);
  const std::uint64_t missed = misses_ - std::min(misses_, paused_until_);
  paused_until_ = 2 * missed > active ? 16 * active : 0;
  lookups_ = misses_ = 0;
  ++generation_;
  steps_.clear();
  values_.clear();
}

}  // namespace heddle
