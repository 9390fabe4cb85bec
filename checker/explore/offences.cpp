#include "checker/explore/offences.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>

#include "checker/explore/races.hpp"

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

  std::vector<Offence> run() {
    engine_.stepper.forget_recent();
    const std::vector<Address> threads = running_threads(engine_, state_);
    if (!engine_.system.is_initialising(state_)) check_properties(threads.empty());
    std::vector<Move> moves;
    for (const Address thread : threads) {
      const Move move{thread, &engine_.stepper.step(state_, thread)};
      for (const Move& earlier : moves) check_pair(earlier, move);
      moves.push_back(move);
    }
    for (const Move& move : moves) check_paths(move);
    const auto is_cut = [&](Address thread) { return engine_.facts[state_[thread]].is_cut; };
    if (!threads.empty() && std::ranges::none_of(threads, is_cut) && is_deadlock(engine_, state_)) {
      std::vector<std::uint32_t> lines(threads.size());
      std::ranges::transform(threads, lines.begin(), [&](Address thread) { return stuck_line(thread); });
      found_.push_back({{Kind::Deadlock, as_set(std::move(lines))}, {Finding::Source::Deadlock}});
    }
    return std::move(found_);
  }

 private:
  static Mark mark_of(const Fault& fault) { return {fault.kind(), {fault.site->instruction->place.begin}}; }

  const StepDetail& detail_of(Address thread) {
    const auto [entry, is_new] = details_.try_emplace(thread);
    if (is_new) static_cast<void>(engine_.stepper.machine().step(state_, thread, memory_, &entry->second));
    return entry->second;
  }

  void check_properties(bool is_final) {
    for (Index index = 0; index < program_.properties.size(); ++index) {
      const ir::Property& property = program_.properties[index];
      if (property.kind == ir::PropertyKind::Final && !is_final) continue;
      const Finding finding{.source = Finding::Source::Property, .property = index};
      const Step& value = engine_.stepper.evaluate(state_, property.function);
      if ((value.flags & Path::fault) != 0) {
        StepDetail detail;
        static_cast<void>(
            engine_.stepper.machine().evaluate(state_, property.function, {}, memory_, &detail));
        if (const std::optional<Fault>& fault = detail.paths.at(0).fault)
          found_.push_back({mark_of(*fault), finding});
      } else if (value.result == 0 && property.kind != ir::PropertyKind::Sometimes) {
        const Kind kind = property.kind == ir::PropertyKind::Final ? Kind::Final : Kind::Invariant;
        found_.push_back({{kind, {property.place.begin}}, finding});
      }
    }
  }

  void check_pair(const Move& first, const Move& second) {
    if (!program_.semantics.report_races) return;
    const std::optional finding = find_race(std::array{first, second});
    if (!finding) return;
    const auto line_of = [&](const Move& move, const Access& access) {
      return event_of(detail_of(move.thread), access).site->instruction->place.line;
    };
    for (const Access& a : first.step->accesses) {
      for (const Access& b :
           std::ranges::equal_range(second.step->accesses, a.address, {}, &Access::address)) {
        if (const std::optional race = find_race({&a, 1}, {&b, 1}))
          found_.push_back({{Kind::Race, as_set({line_of(first, a), line_of(second, b)})}, *finding, race});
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
        found_.push_back({mark_of(*detail.fault), {Finding::Source::Fault, hop}});
      } else {
        found_.push_back(
            {{Kind::Leak, {detail.last_site->instruction->place.begin}}, {Finding::Source::Leak, hop}});
      }
    }
  }

  /// Where a thread blocks if it runs alone, or else the first line of the loop that it spins in.
  std::uint32_t stuck_line(Address thread) {
    constexpr std::size_t most_actions = 4096;
    State state = state_;
    std::map<ThreadId, std::ptrdiff_t> visits;
    std::vector<std::uint32_t> lines;
    while (lines.size() < most_actions && visits.try_emplace(state[thread], std::ssize(lines)).second) {
      lines.push_back(line_at(engine_.system, state[thread]));
      engine_.stepper.forget_recent();
      const Step& step = engine_.stepper.step(state, thread);
      if ((step.flags & Path::real) == 0) return lines.back();
      take(state, step.paths.front());
    }
    return *std::min_element(lines.begin() + (lines.size() < most_actions ? visits[state[thread]] : 0),
                             lines.end());
  }

  Engine& engine_;
  const ir::Program& program_;
  State state_;
  std::pmr::monotonic_buffer_resource memory_;
  std::map<Address, StepDetail> details_;
  std::vector<Offence> found_;
};

}  // namespace

std::vector<Address> running_threads(Engine& engine, const State& state) {
  if (engine.system.is_initialising(state)) return {engine.system.first_starter};
  std::vector<Address> threads;
  bool is_awaited = false;
  engine.system.for_each_thread(state, [&](Address thread) {
    if (state[thread] == ended_thread) return;
    is_awaited |= engine.facts[state[thread]].is_awaited;
    threads.push_back(thread);
  });
  if (!is_awaited) threads.clear();
  return threads;
}

std::vector<Offence> offences_of(Engine& engine, State state) {
  return Inspector(engine, std::move(state)).run();
}

void expand_past_offences(Engine& engine, State& state, const std::function<void(Hop, Words)>& emit) {
  engine.stepper.forget_recent();
  for (const Address thread : running_threads(engine, state)) {
    const Step& step = engine.stepper.step(state, thread);
    for (Hop hop{thread, 0}; hop.path < step.paths.size(); ++hop.path) {
      if ((step.paths[hop.path].flags & Path::fault) != 0) continue;
      const State& next = engine.successor(state, step.paths[hop.path]);
      if (engine.collector.leaked() == 0) emit(hop, next);
    }
  }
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
  for (const Offence& offence : offences_of(simulator.engine(), simulator.state())) {
    const Hop hop = offence.finding.hop;
    if (offence.is_action() && hop.thread == simulator.threads()[action.thread] && hop.path == action.path)
      return failure_of(simulator, schedule, offence);
  }
  throw std::logic_error("a fatal action is no violation");
}

std::optional<Failure> replay_to(Simulator& simulator, const Schedule& schedule, const Mark& mark) {
  simulator.restart();
  Schedule taken;
  for (const Action action : schedule) {
    const Path* const path = simulator.path_of(action);
    if (path == nullptr) continue;
    if (is_fatal(simulator, *path)) break;
    taken.push_back(action);
    simulator.take(*path);
  }
  const std::vector<Offence> offences = offences_of(simulator.engine(), simulator.state());
  const auto found = std::ranges::find(offences, mark, &Offence::mark);
  if (found == offences.end()) return std::nullopt;
  return failure_of(simulator, std::move(taken), *found);
}

}  // namespace heddle
