#include "checker/tools/cli/budget.hpp"

#include <algorithm>

#include "checker/platform/pause.hpp"

namespace heddle::cli {

void Budget::set(const Limits& limits) {
  timer_ = {};
  limits_ = limits;
  watch.max_states = limits.states.value_or(UINT64_MAX);
  if (!limits.seconds) return;
  timer_ = std::jthread([this, seconds = *limits.seconds](const std::stop_token& done) {
    while (elapsed() < seconds) {
      if (!pause_for(seconds - elapsed(), done)) return;
    }
    watch.stop(Stop::Time);
  });
}

void Budget::restart() {
  timer_ = {};
  forget_interrupt();
  watch.resume();
  start_ = std::chrono::steady_clock::now();
  set(limits_);
}

MemoryLimit Budget::limit_memory() const {
  constexpr std::size_t least_room = std::size_t{16} << 20U;
  return MemoryLimit(std::max<std::size_t>(limits_.memory, memory_in_use() + least_room));
}

}  // namespace heddle::cli
