#include "checker/search/stuck_walk.hpp"

#include <random>

namespace heddle {

std::vector<Address> StuckWalk::suspects(const State& state) {
  suspects_.clear();
  const StateKind kind = engine_.list_live_threads(state, live_threads_);
  if (kind.is_initialising || !kind.may_deadlock()) return {};
  for (const LiveThread& live : live_threads_) {
    if (engine_.facts[live.id].is_awaited) suspects_.push_back({live.thread, live.thread});
  }
  state_ = state;
  try {
    walk();
  } catch (const Stopped& stopped) {
    // Past one of heddle's own limits nothing is known, and the search proper will say so.
    if (stopped.reason != Stop::Size) throw;
    suspects_.clear();
  }
  std::vector<Address> left;
  left.reserve(suspects_.size());
  for (const Suspect& suspect : suspects_) left.push_back(suspect.at_start);
  return left;
}

void StuckWalk::walk() {
  std::minstd_rand random;
  for (std::size_t step = 0; step < most_steps_; ++step, ++steps_) {
    engine_.stepper.forget_recent();
    std::erase_if(suspects_, [&](Suspect& suspect) { return is_cleared(suspect); });
    if (suspects_.empty() || !take_step(random() >> 4U)) return;
  }
}

bool StuckWalk::is_cleared(Suspect& suspect) {
  constexpr std::size_t most_remembered = std::size_t{1} << 19U;
  const bool advances = (engine_.stepper.step(state_, suspect.now).flags & Path::advances) != 0;
  if (cleared_ == nullptr) return advances;
  if (!advances && !cleared_->contains(suspect.trail.emplace_back(hash(state_, suspect.now)))) return false;
  if (cleared_->size() > most_remembered) cleared_->clear();
  cleared_->insert(suspect.trail.begin(), suspect.trail.end());
  return true;
}

bool StuckWalk::take_step(std::size_t random) {
  for (std::size_t tried = 0; tried < live_threads_.size(); ++tried) {
    const Address thread = live_threads_[(random + tried) % live_threads_.size()].thread;
    if (state_[thread] == ended_thread) continue;
    const Step& step = engine_.stepper.step(state_, thread);
    if ((step.flags & Path::real) == 0) continue;
    if ((step.flags & (Path::cut | Path::fault | Path::partial)) != 0) {
      suspects_.clear();
      return false;
    }
    const Path& path = step.paths[random / live_threads_.size() % step.paths.size()];
    if ((path.flags & Path::reshapes) == 0) {
      take(state_, path);
      return true;
    }
    state_ = engine_.successor(state_, path);
    for (Suspect& suspect : suspects_) suspect.now = engine_.collector.moved(suspect.now);
    static_cast<void>(engine_.list_live_threads(state_, live_threads_));
    return true;
  }
  return false;
}

}  // namespace heddle
