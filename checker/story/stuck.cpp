#include "checker/story/stuck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "checker/result/wording.hpp"
#include "checker/story/channels.hpp"
#include "checker/story/database/explain.hpp"

namespace heddle {
namespace {

constexpr std::size_t most_reads_shown = 6;
constexpr std::size_t most_actions_of_spin = 4096;

bool is_lock(const ir::Program& program, Index variable) {
  const ir::TypeKind kind = program.variables[variable].type.kind;
  return kind == ir::TypeKind::Mutex || kind == ir::TypeKind::Monitor;
}

/// The thread that a blocked path waits for, if it is a certain one.
std::optional<std::uint32_t> awaited_thread(const Narrator& narrator, const PathDetail& blocked) {
  const Event& block = blocked.events.back();
  if (ir::is_sql(block.site->op)) return database::wait_at(narrator, blocked).holder;
  if (block.variable == ir::no_index) {
    return block.cell.object == 0
               ? std::nullopt
               : std::optional(narrator.simulator.number_of(block.cell.object + ThreadObject::thread));
  }
  const Address lock = block.cell.address();
  if (!is_lock(narrator.program, block.variable)) return std::nullopt;
  const State& state = narrator.simulator.state();
  // If it is free, the blocked action has taken it itself.
  return lock < state.size() && state[lock] != 0 ? std::optional(narrator.holder(lock)) : std::nullopt;
}

/// What memory holds in the cells that some events read. An action that blocks may have written there first.
std::string reads_of(const Narrator& narrator, const std::vector<Event>& events) {
  const State& state = narrator.simulator.state();
  std::vector<std::string> reads;
  for (const Event& event : events) {
    const Address address = event.cell.address();
    if (event.what != Event::What::Read || address >= state.size() || reads.size() == most_reads_shown)
      continue;
    const ir::Type type = narrator.program.variables[event.variable].type;
    if ((type.is_synchroniser() && event.site->op != ir::Op::TryLock) ||
        narrator.program.variables[event.variable].is_hidden())
      continue;
    const auto text = [&](Word word) {
      return !type.is_synchroniser() ? narrator.names().value(type, word) : word == 0 ? "free" : "locked";
    };
    if (text(state[address]) == narrator.names().cell(address))
      continue;  // A channel has the name of its variable.
    std::string read = fmt::format("{} is {}", narrator.names().cell(address), text(state[address]));
    if (event.after != state[address])
      read += fmt::format(" (the action would first make it {})", text(event.after));
    if (std::ranges::find(reads, read) == reads.end()) reads.push_back(std::move(read));
  }
  return listed(reads);
}

struct Plight {
  Place place;
  std::string text;
  std::optional<std::uint32_t> awaits;
};

/// Runs the thread alone until it blocks or goes round. It can make no progress, so memory stays as it is.
Plight plight_of(Narrator& narrator, std::uint32_t thread) {
  Simulator& simulator = narrator.simulator;
  const State start = simulator.state();
  std::map<ThreadId, std::size_t> first_event;
  std::vector<Event> events;
  Plight plight;
  while (first_event.size() < most_actions_of_spin) {
    const auto [visit, is_new] =
        first_event.try_emplace(ThreadId(simulator.state()[simulator.threads()[thread]]), events.size());
    if (!is_new) {
      events.erase(events.begin(), events.begin() + static_cast<std::ptrdiff_t>(visit->second));
      break;
    }
    const std::shared_ptr told = simulator.tell_step(thread);
    if ((told->step.flags & Path::real) == 0) {
      const PathDetail& blocked = told->blocked_path();
      simulator.restore(start);
      return {blocked.events.back().site->instruction->place, wait_of(narrator, thread, *told),
              awaited_thread(narrator, blocked)};
    }
    std::ranges::copy(told->detail.paths.front().events, std::back_inserter(events));
    plight.place = told->detail.paths.front().last_site->instruction->place;
    simulator.take(told->step.paths.front());
  }
  simulator.restore(start);
  if (!events.empty()) plight.place = events.front().site->instruction->place;
  const std::string reads = reads_of(narrator, events);
  plight.text = reads.empty() ? "loops without changing anything" : "spins while " + reads;
  return plight;
}

std::vector<std::uint32_t> find_cycle(const std::map<std::uint32_t, Plight>& plights) {
  for (const auto& [start, ignored] : plights) {
    std::vector<std::uint32_t> cycle;
    for (std::optional at = start; at && plights.contains(*at) && cycle.size() <= plights.size();
         at = plights.at(*at).awaits) {
      cycle.push_back(*at);
      if (plights.at(*at).awaits == start) return cycle;
    }
  }
  return {};
}

}  // namespace

std::vector<std::string> locks_of(const Narrator& narrator, std::uint32_t thread) {
  Simulator& simulator = narrator.simulator;
  const Chunk chunk = simulator.system().chunk(simulator.state(), simulator.threads()[thread]);
  std::vector<std::string> locks;
  for (std::size_t i = 0; i < chunk.record_count(); ++i) {
    if (chunk.record(i).tag == Record::holds)
      locks.push_back(narrator.names().cell(chunk.record(i).cells[0]));
  }
  locks.erase(std::ranges::unique(locks).begin(), locks.end());
  return locks;
}

std::string wait_of(const Narrator& narrator, std::uint32_t thread, const ToldStep& told) {
  const PathDetail& blocked = told.blocked_path();
  const Event& block = blocked.events.back();
  if (ir::is_sql(block.site->op)) return database::wait_at(narrator, blocked).text;
  const Names& names = narrator.names();
  if (std::string waits =
          channel_waits(told.detail.blocked, narrator.simulator.system(), narrator.simulator.state(), names);
      !waits.empty())
    return waits;
  const std::optional other = awaited_thread(narrator, blocked);
  if (block.variable == ir::no_index) {
    if (other) return fmt::format("waits for {} to end", names.thread(*other));
    const std::string reads = reads_of(narrator, blocked.events);
    return fmt::format("waits at {}{}{}", narrator.quote(block.site->instruction->place),
                       reads.empty() ? "" : ", but ", reads);
  }
  const State& state = narrator.simulator.state();
  const std::string cell =
      block.cell.address() < state.size() ? names.cell(block.cell.address()) : "part of a new object";
  const ir::TypeKind kind = narrator.program.variables[block.variable].type.kind;
  const Word content = block.cell.address() < state.size() ? state[block.cell.address()] : 0;
  if (kind == ir::TypeKind::Semaphore && static_cast<std::int32_t>(content) < 0)
    return fmt::format("waits to be handed a permit of {}", cell);
  if (kind == ir::TypeKind::Semaphore)
    return fmt::format("waits for {}, which is at {}{}", cell, content,
                       content == 0 ? "" : ": the action needs more");
  if (kind == ir::TypeKind::Condition) return fmt::format("waits to be woken on {}", cell);
  if (content == 0) return fmt::format("waits for {}, which is free, but which the action takes twice", cell);
  if (other.value_or(thread) == thread) return fmt::format("waits for {}, which it holds itself", cell);
  const bool has_ended = state[narrator.simulator.threads()[other.value_or(thread)]] == ended_thread;
  return fmt::format("waits for {}, which {} {}", cell, names.thread(other.value_or(thread)),
                     has_ended ? "still held when it ended" : "holds");
}

Violation explain_deadlock(Narrator& narrator) {
  const Names& names = narrator.names();
  std::map<std::uint32_t, Plight> plights;
  std::vector<std::string> stuck;
  Violation violation{.subject = "deadlock"};
  Simulator& simulator = narrator.simulator;
  StuckBudget budget{StuckBudget::unlimited};
  const Deadlock deadlock = deadlock_of(simulator.engine(), simulator.state(), budget).value_or(Deadlock{});
  std::vector<std::string> others;
  for (std::uint32_t thread = 0; thread < narrator.simulator.threads().size(); ++thread) {
    if (!simulator.is_running(thread)) continue;
    if (std::ranges::count(deadlock.stuck, simulator.threads()[thread]) == 0) {
      const Path* const path = simulator.path_of({thread, 0});
      if (path != nullptr && (path->flags & Path::real) != 0) others.push_back(names.thread(thread));
      continue;
    }
    const Plight& plight = plights[thread] = plight_of(narrator, thread);
    stuck.push_back(names.thread(thread));
    violation.parties.push_back({names.thread(thread), plight.place.line, plight.text,
                                 plight.awaits ? names.thread(*plight.awaits) : "",
                                 locks_of(narrator, thread)});
    violation.explanation.push_back(
        fmt::format("{}, on line {}, {}", names.thread(thread), plight.place.line, plight.text));
  }
  std::vector<std::uint32_t> cycle = find_cycle(plights);
  violation.place = (cycle.empty() ? plights.begin()->second : plights.at(cycle.front())).place;
  if (cycle.size() > 1) {
    stuck.clear();
    for (const std::uint32_t thread : cycle) stuck.push_back(names.thread(thread));
    violation.explanation.push_back(
        fmt::format("the cycle: {} -> {}", fmt::join(stuck, " -> "), stuck.front()));
  }
  const auto named = [](const std::vector<std::string>& threads) {
    return threads.size() > 4 ? counted(threads.size(), "thread") : listed(threads);
  };
  if (!others.empty())
    violation.explanation.push_back(fmt::format("meanwhile {} {} running, but that does not help",
                                                named(others), others.size() == 1 ? "keeps" : "keep"));
  violation.message =
      named(stuck) + (cycle.size() > 1 ? " wait for each other" : " can never get any further");
  return violation;
}

}  // namespace heddle
