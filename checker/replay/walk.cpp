#include "checker/replay/walk.hpp"

#include <algorithm>
#include <set>

#include "checker/story/explain.hpp"

namespace heddle {

Walk::Walk(const ir::Program& program, const Source& source, Watch& watch, std::span<const Action> start)
    : watch_(watch), simulator_(program, watch_), narrator_(simulator_, source) {
  Story told;
  for (const Action action : start) take(action, told);
}

std::size_t Walk::ways(std::uint32_t thread) {
  if (has_failed() || !simulator_.is_running(thread)) return 0;
  State state = simulator_.state();
  simulator_.engine().stepper.forget_recent();
  return simulator_.engine().stepper.step(state, simulator_.threads()[thread]).paths.size();
}

void Walk::take(Action action, Story& told) {
  watch_.poll();
  fatal_ = fatal_failure(simulator_, schedule(), action);
  const std::vector<StoryLine> lines = narrator_.play_apart(action);
  if (steps_.empty() || steps_.back().back().thread != action.thread || !is_slight(lines) || fatal_) {
    steps_.push_back({action});
    told.lines.insert(told.lines.end(), lines.begin(), lines.end());
  } else {
    steps_.back().push_back(action);
    join_lines(told.lines, lines);
  }
}

void Walk::settle(Story& told) {
  constexpr int most_actions = 64;
  // The end of the last thread stops the daemons, so it is left to the user.
  const bool may_end = std::ranges::none_of(narrator_.program.threads, &ir::Thread::is_daemon) ||
                       simulator_.system().is_initialising(simulator_.state());
  const Action next{schedule().back().thread, 0};
  for (int taken = 0; taken < most_actions && ways(next.thread) == 1; ++taken) {
    if (is_fatal(simulator_, *simulator_.path_of(next))) return;
    const std::vector<StoryLine> lines = narrator_.foresee(next);
    if (!is_slight(lines) || (!may_end && !lines.front().effects.empty())) return;
    take(next, told);
  }
}

std::vector<Violation> Walk::violations() {
  std::vector<Failure> failures;
  if (fatal_) {
    failures.push_back(*fatal_);
  } else {
    std::set<Mark> marks;
    for (const Offence& offence : offences_of(simulator_.engine(), simulator_.state())) {
      if (!offence.is_action() && marks.insert(offence.mark).second)
        failures.push_back(failure_of(simulator_, schedule(), offence));
    }
  }
  if (failures.empty()) return {};
  Simulator other(narrator_.program, watch_);
  std::vector<Violation> violations;
  violations.reserve(failures.size());
  for (const Failure& failure : failures) violations.push_back(tell(other, narrator_.source, failure));
  return violations;
}

}  // namespace heddle
