#include "checker/api/simulation.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "checker/api/search_scope.hpp"
#include "checker/replay/peek.hpp"
#include "checker/search/distinct.hpp"
#include "checker/search/violations.hpp"
#include "checker/semantics/weak_memory/weak_memory.hpp"
#include "checker/story/explain.hpp"
#include "checker/story/scenery.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle {

struct Simulation::Parts {
  struct Checkpoint {
    std::size_t actions = 0;
    State state;
    Narrator narrator;
  };

  /// Goes back to the last checkpoint. A narrator knows the story only from its checkpoint on.
  void resume() {
    simulator.restore(checkpoints.back().state);
    narrator = std::make_unique<Narrator>(checkpoints.back().narrator);
  }

  /// A checkpoint is made when the actions since the last have paid for the copy of the state.
  void save_if_due() {
    constexpr std::size_t least_actions = 16;
    if (!checkpoints.empty() &&
        schedule.size() < checkpoints.back().actions + least_actions + simulator.state().size() / 4)
      return;
    checkpoints.push_back(
        {schedule.size(), simulator.state(), Narrator(*narrator, Narrator::WithoutStory())});
    resume();
  }

  Job& job;
  const Model model;
  Simulator simulator{model.program(), job.watch};
  std::unique_ptr<Narrator> narrator = std::make_unique<Narrator>(simulator, model.source());
  Schedule schedule;
  std::vector<Schedule> steps;
  std::deque<Checkpoint> checkpoints;
  std::optional<Counterexample> fatal;
  ClearedThreads cleared;
};

Simulation::Simulation(Job& job, Model model) : parts_(new Parts{job, std::move(model)}) {
  parts_->save_if_due();
}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

const Model& Simulation::model() const { return parts_->model; }
const std::vector<Schedule>& Simulation::steps() const { return parts_->steps; }
SceneView Simulation::scene() const { return scene_of(*parts_->narrator); }
bool Simulation::has_failed() const { return parts_->fatal.has_value(); }

std::vector<std::string> Simulation::thread_names() const {
  std::vector<std::string> names;
  while (names.size() < parts_->simulator.threads().size())
    names.push_back(parts_->narrator->names().thread(static_cast<std::uint32_t>(names.size())));
  return names;
}

std::size_t Simulation::ways(std::uint32_t thread) const {
  Simulator& simulator = parts_->simulator;
  if (has_failed() || !simulator.is_running(thread)) return 0;
  State state = simulator.state();
  simulator.engine().stepper.forget_recent();
  return simulator.engine().stepper.step(state, simulator.threads()[thread]).paths.size();
}

void Simulation::check(Action action) const {
  if (has_failed() || parts_->simulator.path_of(action) == nullptr)
    throw InputError("this action cannot be taken");
}

Preview Simulation::preview(Action action) const {
  check(action);
  return parts_->narrator->foresee(action);
}

void Simulation::play(Action action, Story& told) {
  check(action);
  parts_->save_if_due();
  std::vector<Schedule>& steps = parts_->steps;
  parts_->fatal = fatal_counterexample(parts_->simulator, parts_->schedule, action);
  const std::vector<StoryLine> lines = parts_->narrator->play_apart(action);
  parts_->schedule.push_back(action);
  if (steps.empty() || steps.back().back().thread != action.thread || !is_slight(lines) || has_failed()) {
    steps.push_back({action});
    told.lines.insert(told.lines.end(), lines.begin(), lines.end());
  } else {
    steps.back().push_back(action);
    join_lines(told.lines, lines);
  }
}

Story Simulation::take(std::span<const Action> actions) {
  Story told;
  for (const Action action : actions) play(action, told);
  return told;
}

Story Simulation::take_step(Action action) {
  constexpr int most_actions = 64;
  Story told = take({&action, 1});
  Simulator& simulator = parts_->simulator;
  // The end of the last thread stops the daemons, so it is left to the user.
  const bool may_end = std::ranges::none_of(model().program().threads, &ir::Thread::is_daemon) ||
                       simulator.system().is_initialising(simulator.state());
  const Action next{action.thread, 0};
  for (int taken = 0; taken < most_actions && ways(next.thread) == 1; ++taken) {
    if (is_fatal(simulator, *simulator.path_of(next))) break;
    const std::vector<StoryLine> lines = preview(next).lines;
    if (!is_slight(lines) || (!may_end && !lines.front().effects.empty())) break;
    play(next, told);
  }
  return told;
}

void Simulation::rewind(std::size_t length) {
  Parts& parts = *parts_;
  if (length >= parts.steps.size()) return;
  for (; parts.steps.size() > length; parts.steps.pop_back())
    parts.schedule.resize(parts.schedule.size() - parts.steps.back().size());
  while (parts.checkpoints.back().actions > parts.schedule.size()) parts.checkpoints.pop_back();
  parts.fatal.reset();
  parts.resume();
  for (const Action action : std::span(parts.schedule).subspan(parts.checkpoints.back().actions))
    parts.narrator->play_apart(action);
}

Story Simulation::story() const {
  Simulator simulator(model().program(), parts_->job.watch);
  Narrator narrator(simulator, model().source());
  for (const Action action : parts_->schedule) narrator.play_apart(action);
  return narrator.take_story();
}

std::string Simulation::evaluate(const std::string& expression, std::optional<std::uint32_t> thread) const {
  if (thread >= parts_->simulator.threads().size()) throw InputError("there is no such thread");
  return peek(*parts_->narrator, model().compile_options(), expression, thread);
}

std::vector<Violation> Simulation::violations(bool with_stories) const {
  const auto told = [&](const Counterexample& counterexample) {
    Simulator other(model().program(), parts_->job.watch);
    return tell(other, model().source(), counterexample);
  };
  if (const std::optional<Counterexample>& fatal = parts_->fatal) return {told(*fatal)};
  Simulator& simulator = parts_->simulator;
  std::vector<Violation> violations;
  std::set<ViolationKey> keys;
  for (const StateViolation& shown :
       violations_of(simulator.engine(), simulator.state(), {.cleared = &parts_->cleared})) {
    if (shown.is_action() || !keys.insert(shown.key).second) continue;
    violations.push_back(with_stories
                             ? told(counterexample_of(simulator, parts_->schedule, shown))
                             : explain_here(*parts_->narrator, counterexample_of(simulator, {}, shown)));
  }
  return violations;
}

std::optional<Schedule> Simulation::way_to_violation() const {
  std::optional<Schedule> way;
  if (has_failed()) return way;
  run_or_throw(parts_->job, model(), [&](const Inquiry& inquiry) {
    Simulator simulator(inquiry.program, inquiry.watch);
    for (const Action action : parts_->schedule) simulator.take(*simulator.path_of(action));
    way = way_to_nearest_violation(simulator);
    if (const std::optional overflow = weak_memory::overflow_of(simulator.system()); overflow && !way)
      throw Stopped(*overflow);
  });
  return way;
}

}  // namespace heddle
