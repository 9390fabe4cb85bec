#include "checker/search/offences.hpp"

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

bool loses_object(Engine& engine, const State& state, const Path& path) {
  if (!engine.system.program.semantics.report_leaks) return false;
  static_cast<void>(engine.successor(state, path));
  return engine.collector.leaked() != 0;
}

class Inspector {
 public:
  Inspector(Engine& engine, State state)
      : engine_(engine), program_(engine.system.program), state_(std::move(state)) {}

  std::vector<Offence> run(StuckBudget& budget) {
    engine_.stepper.forget_recent();
    std::vector<Move> moves;
    check_properties(engine_.list_movers(state_, moves));
    for (Move& move : moves) {
      move.step = &engine_.stepper.step(state_, move.thread);
      for (const Move& earlier : std::span(moves.data(), &move)) check_pair(earlier, move);
    }
    for (const Move& move : moves) check_paths(move);
    if (const std::optional deadlock = deadlock_of(engine_, state_, budget)) {
      std::vector<std::uint32_t> lines(deadlock->stuck.size());
      std::ranges::transform(deadlock->stuck, lines.begin(),
                             [&](Address thread) { return stuck_line(thread); });
      const Place place = place_of(engine_.system, state_, deadlock->stuck.front());
      found_.push_back({{Kind::Deadlock, as_set(std::move(lines))}, place, {deadlock->source}});
    }
    return std::move(found_);
  }

 private:
  void add(Kind kind, Place place, const Finding& finding) {
    found_.push_back({{kind, {place.begin}}, place, finding});
  }

  const StepDetail& detail_of(Address thread) {
    const auto [entry, is_new] = details_.try_emplace(thread);
    if (is_new) static_cast<void>(engine_.stepper.machine().step(state_, thread, memory_, &entry->second));
    return entry->second;
  }

  void check_properties(const StateKind& kind) {
    for (Index index = 0; index < program_.properties.size(); ++index) {
      const ir::Property& property = program_.properties[index];
      if (!kind.evaluates(property)) continue;
      const Finding finding{.source = Finding::Source::Property, .property = index};
      const Step& value = engine_.stepper.evaluate(state_, property.function);
      if (!violates(property, value.flags, value.result)) continue;
      if ((value.flags & Path::fault) != 0) {
        StepDetail detail;
        static_cast<void>(
            engine_.stepper.machine().evaluate(state_, property.function, {}, memory_, &detail));
        if (const std::optional<Fault>& fault = detail.paths.at(0).fault)
          add(fault->kind(), fault->site->instruction->place, finding);
      } else {
        add(property.kind == ir::PropertyKind::Final ? Kind::Final : Kind::Invariant, property.place,
            finding);
      }
    }
  }

  void check_pair(const Move& first, const Move& second) {
    if (!program_.semantics.report_races) return;
    const std::optional finding = find_race(std::array{first, second});
    if (!finding) return;
    const auto place_of_access = [&](const Move& move, const Access& access) {
      return event_of(detail_of(move.thread), access).site->instruction->place;
    };
    for (const Access& a : first.step->accesses) {
      for (const Access& b :
           std::ranges::equal_range(second.step->accesses, a.address, {}, &Access::address)) {
        const std::optional race = find_race({&a, 1}, {&b, 1});
        if (!race) continue;
        const Place place = place_of_access(first, a);
        found_.push_back(
            {{Kind::Race, as_set({place.line, place_of_access(second, b).line})}, place, *finding, race});
      }
    }
  }

  void check_paths(const Move& move) {
    for (std::uint32_t index = 0; index < move.step->paths.size(); ++index) {
      const Path& path = move.step->paths[index];
      if ((path.flags & Path::fault) == 0 && !loses_object(engine_, state_, path)) continue;
      const PathDetail& detail = detail_of(move.thread).paths.at(index);
      const Hop hop{move.thread, index};
      if (detail.fault) {
        add(detail.fault->kind(), detail.fault->site->instruction->place, {Finding::Source::Fault, hop});
      } else {
        add(Kind::Leak, detail.last_site->instruction->place, {Finding::Source::Leak, hop});
      }
    }
  }

  /// Where a thread blocks if it runs alone, or else the first line of the loop that it spins in.
  std::uint32_t stuck_line(Address thread) {
    constexpr std::size_t most_steps = 4096;
    State state = state_;
    std::map<ThreadId, std::ptrdiff_t> visits;
    std::vector<std::uint32_t> lines;
    while (lines.size() < most_steps &&
           visits.try_emplace(ThreadId(state[thread]), std::ssize(lines)).second) {
      StepDetail detail{.lists_sites = true};
      const Step step = engine_.stepper.machine().step(state, thread, memory_, &detail);
      if ((step.flags & Path::real) == 0) return place_of(engine_.system, state, thread).line;
      const auto line = [](const Site* site) { return site->instruction->place.line; };
      lines.push_back(line(std::ranges::min(detail.paths.front().sites, {}, line)));
      state = engine_.successor(state, step.paths.front());
thread = engine_.collector.moved(thread);
    }
    return *std::min_element(
        lines.begin() + (lines.size() < most_steps ? visits[ThreadId(state[thread])] : 0), lines.end());
  }

  Engine& engine_;
  const ir::Program& program_;
  State state_;
  std::pmr::monotonic_buffer_resource memory_;
  std::map<Address, StepDetail> details_;
  std::vector<Offence> found_;
};

}  // namespace

std::vector<Offence> offences_of(Engine& engine, State state, StuckBudget budget) {
  return Inspector(engine, std::move(state)).run(budget);
}

Failure failure_of(const Simulator& simulator, Schedule schedule, const Offence& offence) {
  const Hop hop = offence.finding.hop;
  if (offence.is_action()) schedule.push_back({simulator.number_of(hop.thread), hop.path});
  return {std::move(schedule), offence.finding, offence.mark.kind, offence.race};
}

bool is_fatal(Simulator& simulator, const Path& path) {
  return (path.flags & Path::fault) != 0 || loses_object(simulator.engine(), simulator.state(), path);
}

std::optional<Failure> fatal_failure(Simulator& simulator, const Schedule& schedule, Action action) {
  const Path* const path = simulator.path_of(action);
  if (path == nullptr || !is_fatal(simulator, *path)) return std::nullopt;
  for (const Offence& offence : offences_of(simulator.engine(), simulator.state(), {0})) {
    const Hop hop = offence.finding.hop;
    if (offence.is_action() && hop.thread == simulator.threads()[action.thread] && hop.path == action.path)
      return failure_of(simulator, schedule, offence);
  }
  throw std::logic_error("a fatal action is no violation");
}

std::optional<Failure> replay_to(Simulator& simulator, const Schedule& schedule, const Mark& mark,
                                 StuckBudget& budget) {
  simulator.restart();
  Schedule taken;
  for (const Action action : schedule) {
    const Path* const path = simulator.path_of(action);
    if (path == nullptr) continue;
    if (is_fatal(simulator, *path)) break;
    taken.push_back(action);
    simulator.take(*path);
  }
  const std::vector<Offence> offences = Inspector(simulator.engine(), simulator.state()).run(budget);
  const auto found = std::ranges::find(offences, mark, &Offence::mark);
  if (found == offences.end()) return std::nullopt;
  return failure_of(simulator, std::move(taken), *found);
}

}  // namespace heddle
