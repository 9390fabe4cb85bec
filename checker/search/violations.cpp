#include "checker/search/violations.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

#include "checker/search/races.hpp"

namespace heddle {
namespace {

std::vector<std::uint32_t> as_set(std::vector<std::uint32_t> places) {
  std::ranges::sort(places);
  places.erase(std::ranges::unique(places).begin(), places.end());
  return places;
}

std::uint32_t key_of(Line line) {
  return line.number +
         (line.file == nullptr ? 0 : static_cast<std::uint32_t>(std::hash<std::string>()(*line.file)));
}

bool loses_object(Engine& engine, const State& state, const Path& path) {
  if (!engine.system.program.semantics.report_leaks) return false;
  static_cast<void>(engine.successor(state, path));
  return engine.collector.leaked() != 0;
}

class Inspector {
 public:
  /// With `wanted`, it may leave out any other violation.
  Inspector(Engine& engine, State state, const ViolationKey* wanted = nullptr)
      : engine_(engine), program_(engine.system.program), state_(std::move(state)), wanted_(wanted) {}

  std::vector<StateViolation> run(StuckBudget& budget) {
    engine_.stepper.forget_recent();
    std::vector<LiveThread> live_threads;
    check_properties(engine_.list_steps(state_, live_threads));
    for (LiveThread& live : live_threads) {
      for (const LiveThread& earlier : std::span(live_threads.data(), &live)) check_pair(earlier, live);
    }
    for (const LiveThread& live : live_threads) check_paths(live);
    if (const std::optional deadlock = deadlock_of(engine_, state_, budget)) {
      std::vector<std::uint32_t> lines(deadlock->stuck.size());
      std::ranges::transform(deadlock->stuck, lines.begin(),
                             [&](Address thread) { return key_of(stuck_line(thread)); });
      const Place place = place_of(engine_.system, state_, deadlock->stuck.front());
      found_.push_back({{Kind::Deadlock, as_set(std::move(lines))}, place, {deadlock->source}});
    }
    return std::move(found_);
  }

 private:
  void add(Kind kind, Place place, const ViolationCause& cause) {
    if (wanted_ == nullptr || wanted_->places.front() == place.begin)
      found_.push_back({{kind, {place.begin}}, place, cause});
  }

  const StepDetail& detail_of(Address thread, bool with_events) {
    std::shared_ptr<const ToldStep>& told = told_[{thread, with_events}];
    if (!told) told = engine_.tell(state_, thread, with_events ? Telling::SharedEvents : Telling::NoEvents);
    return told->detail;
  }

  void check_properties(const StateKind& kind) {
    for (Index index = 0; index < program_.properties.size(); ++index) {
      const ir::Property& property = program_.properties[index];
      if (!kind.evaluates(property)) continue;
      const ViolationCause cause{.source = ViolationCause::Source::Property, .property = index};
      const Step& value = engine_.stepper.evaluate(state_, property.function);
      if (!violates(property, value.flags, value.result)) continue;
      if ((value.flags & Path::fault) != 0) {
        StepDetail detail;
        static_cast<void>(
            engine_.stepper.machine().evaluate(state_, property.function, {}, memory_, &detail));
        if (const std::optional<Fault>& fault = detail.paths.at(0).fault)
          add(fault->kind(), fault->site->instruction->place, cause);
      } else {
        add(property.kind == ir::PropertyKind::Final ? Kind::Final : Kind::Invariant, property.place, cause);
      }
    }
  }

  void check_pair(const LiveThread& first, const LiveThread& second) {
    if (!program_.semantics.report_races) return;
    const std::optional cause = find_race(std::array{first, second});
    if (!cause) return;
    const auto place_of_access = [&](const LiveThread& live, const Access& access) {
      return event_of(detail_of(live.thread, true), access).site->instruction->place;
    };
    for (const Access& a : first.step->accesses) {
      for (const Access& b :
           std::ranges::equal_range(second.step->accesses, a.address, {}, &Access::address)) {
        const std::optional race = find_race({&a, 1}, {&b, 1});
        if (!race) continue;
        const Place place = place_of_access(first, a);
        found_.push_back({{Kind::Race, as_set({key_of(place.line), key_of(place_of_access(second, b).line)})},
                          place,
                          *cause,
                          race});
      }
    }
  }

  void check_paths(const LiveThread& live) {
    for (std::uint32_t index = 0; index < live.step->paths.size(); ++index) {
      const Path& path = live.step->paths[index];
      if ((path.flags & Path::fault) == 0 && !loses_object(engine_, state_, path)) continue;
      const PathDetail& detail = detail_of(live.thread, false).paths.at(index);
      const Transition transition{live.thread, index};
      if (detail.fault) {
        add(detail.fault->kind(), detail.fault->site->instruction->place,
            {ViolationCause::Source::Fault, transition});
      } else {
        add(Kind::Leak, detail.last_site->instruction->place, {ViolationCause::Source::Leak, transition});
      }
    }
  }

  /// Where a thread blocks if it runs alone, or else the first line of the loop that it spins in.
  Line stuck_line(Address thread) {
    constexpr std::size_t most_steps = 4096;
    State state = state_;
    std::map<ThreadId, std::ptrdiff_t> visits;
    std::vector<Line> lines;
    while (lines.size() < most_steps &&
           visits.try_emplace(ThreadId(state[thread]), std::ssize(lines)).second) {
      StepDetail detail{.lists_events = false, .lists_sites = true};
      const Step step = engine_.stepper.machine().step(state, thread, memory_, &detail);
      if ((step.flags & Path::real) == 0) return place_of(engine_.system, state, thread).line;
      const auto line = [](const Site* site) { return site->instruction->place.line; };
      lines.push_back(line(std::ranges::min(detail.paths.front().sites, {}, line)));
      state = engine_.successor(state, step.paths.front());
      thread = engine_.collector.moved(thread);
    }
    return *std::min_element(
        lines.begin() + (lines.size() < most_steps ? visits[ThreadId(state[thread])] : std::ssize(lines) / 2),
        lines.end());
  }

  Engine& engine_;
  const ir::Program& program_;
  State state_;
  const ViolationKey* wanted_;
  std::pmr::monotonic_buffer_resource memory_;
  std::map<std::pair<Address, bool>, std::shared_ptr<const ToldStep>> told_;
  std::vector<StateViolation> found_;
};

}  // namespace

std::vector<StateViolation> violations_of(Engine& engine, State state, StuckBudget budget) {
  return Inspector(engine, std::move(state)).run(budget);
}

Counterexample counterexample_of(const Simulator& simulator, Schedule schedule, const StateViolation& shown) {
  const Transition transition = shown.cause.transition;
  if (shown.is_action()) schedule.push_back({simulator.number_of(transition.thread), transition.path});
  return {std::move(schedule), shown.cause, shown.key.kind, shown.race};
}

bool is_fatal(Simulator& simulator, const Path& path) {
  return (path.flags & Path::fault) != 0 || loses_object(simulator.engine(), simulator.state(), path);
}

std::optional<Counterexample> fatal_counterexample(Simulator& simulator, const Schedule& schedule,
                                                   Action action) {
  const Path* const path = simulator.path_of(action);
  if (path == nullptr || !is_fatal(simulator, *path)) return std::nullopt;
  for (const StateViolation& shown : violations_of(simulator.engine(), simulator.state(), {0})) {
    const Transition transition = shown.cause.transition;
    if (shown.is_action() && transition.thread == simulator.threads()[action.thread] &&
        transition.path == action.path)
      return counterexample_of(simulator, schedule, shown);
  }
  throw std::logic_error("a fatal action is no violation");
}

std::optional<Counterexample> replay_to(Simulator& simulator, const Schedule& schedule,
                                        const ViolationKey& key, StuckBudget& budget) {
  simulator.restart();
  Schedule taken;
  for (const Action action : schedule) {
    const Path* const path = simulator.path_of(action);
    if (path == nullptr) continue;
    if (is_fatal(simulator, *path)) break;
    taken.push_back(action);
    simulator.take(*path);
  }
  const std::vector<StateViolation> shown_here =
      Inspector(simulator.engine(), simulator.state(), &key).run(budget);
  const auto found = std::ranges::find(shown_here, key, &StateViolation::key);
  if (found == shown_here.end()) return std::nullopt;
  return counterexample_of(simulator, std::move(taken), *found);
}

}  // namespace heddle
