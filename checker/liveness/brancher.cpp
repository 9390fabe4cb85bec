#include "checker/liveness/brancher.hpp"

#include <algorithm>
#include <stdexcept>

namespace heddle::liveness {

Seat Brancher::seat_of(Address thread) const {
  const System& system = expander_.engine.system;
  if (thread < system.first_object) return thread - system.first_starter;
  return starters() + static_cast<Seat>(std::ranges::find(spawned_, thread) - spawned_.begin());
}

std::span<const Brancher::Branch> Brancher::branch(State& state) {
  const System& system = expander_.engine.system;
  const auto require_safe = [](bool is_safe) {
    if (!is_safe) throw std::logic_error("the search for liveness met a violation of safety");
  };
  require_safe(!expander_.inspect(state));
  branches_.clear();
  spawned_.clear();
  roster_.assign(1, 0);
  // Who is enabled is settled before `por` leaves any thread out. A spurious wakeup does not count.
  for (const Move& move : expander_.moves()) {
    require_safe((move.step->flags & Path::fault) == 0);
    if ((move.step->flags & Path::partial) != 0) throw Stopped(Stop::States);
    if (move.thread >= system.first_object) spawned_.push_back(move.thread);
    if ((move.step->flags & Path::real) != 0) roster_.push_back(seat_of(move.thread));
  }
  roster_[0] = static_cast<Word>(roster_.size() - 1);
  if (is_final()) roster_.push_back(Actor::nobody);

  if (system.setup.reductions.por) expander_.choose_threads(state);
  for (const Move& move : expander_.moves()) {
    const auto ends = [&](Change change) {
      return change.address == move.thread && change.value == ended_thread;
    };
    for (std::uint32_t index = 0; index < move.step->paths.size(); ++index) {
      const Path& path = move.step->paths[index];
      if ((path.flags & Path::cut) != 0) continue;
      const bool leaves = move.thread >= system.first_object && std::ranges::any_of(path.changes, ends);
      roster_.push_back(Actor::of(seat_of(move.thread), leaves));
      branches_.push_back({{move.thread, index}, &path});
    }
  }
  return branches_;
}

}  // namespace heddle::liveness
