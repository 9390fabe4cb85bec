#include "checker/search/turns.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace heddle {
namespace {

/// For each action, the earlier ones that it must stay behind.
std::vector<std::vector<std::size_t>> dependencies(Simulator& simulator, const Schedule& schedule) {
  struct Uses {
    std::optional<std::size_t> write;
    std::vector<std::size_t> reads;
  };
  std::unordered_map<Word, Uses> uses;
  std::vector<std::vector<std::size_t>> earlier(schedule.size());
  for (std::size_t position = 0; position < schedule.size(); ++position) {
    const ToldStep& told = simulator.tell_step_in_passing(schedule[position].thread, Telling::Inputs);
    const Path& path = told.step.paths[schedule[position].path];
    for (const Change input : told.detail.inputs) {
      // The order in which objects are made does not matter.
      if (input.address == 0) continue;
      Uses& cell = uses[input.address];
      if (cell.write) earlier[position].push_back(*cell.write);
      cell.reads.push_back(position);
    }
    for (const Change change : path.changes) {
      Uses& cell = uses[change.address];
      std::ranges::copy_if(cell.reads, std::back_inserter(earlier[position]),
                           [&](std::size_t read) { return read != position; });
      cell = {position, {}};
    }
    if ((path.flags & Path::fault) == 0) simulator.take(path);
  }
  return earlier;
}

}  // namespace

Schedule gather_turns(Simulator& simulator, const Schedule& schedule) {
  const bool starts_with_init = simulator.system().is_initialising(simulator.state());
  const std::vector<std::vector<std::size_t>> earlier = dependencies(simulator, schedule);
  std::vector<std::deque<std::size_t>> queues(simulator.threads().size());
  for (std::size_t position = 0; position < schedule.size(); ++position)
    queues[schedule[position].thread].push_back(position);

  std::vector<bool> done(schedule.size());
  // Marks as done what the thread can do now, without a switch, and says how much that is.
  const auto run = [&](std::size_t thread) {
    std::size_t count = 0;
    for (const std::size_t position : queues[thread]) {
      if (!std::ranges::all_of(earlier[position], [&](std::size_t other) { return done[other]; })) break;
      done[position] = true;
      ++count;
    }
    return count;
  };
  // A thread that can do all that it has left goes first, and otherwise the one whose turn it was anyway.
  const auto next_thread = [&] {
    std::size_t oldest = queues.size();
    for (std::size_t thread = 0; thread < queues.size(); ++thread) {
      if (queues[thread].empty()) continue;
      if (starts_with_init && thread == 0) return thread;
      const std::size_t count = run(thread);
      for (std::size_t i = 0; i < count; ++i) done[queues[thread][i]] = false;
      if (count == queues[thread].size() && queues[thread].back() + 1 != schedule.size()) return thread;
      if (oldest == queues.size() || queues[thread].front() < queues[oldest].front()) oldest = thread;
    }
    return oldest;
  };

  Schedule gathered;
  while (gathered.size() < schedule.size()) {
    const std::size_t thread = next_thread();
    for (std::size_t count = run(thread); count > 0; --count) {
      gathered.push_back(schedule[queues[thread].front()]);
      queues[thread].pop_front();
    }
  }
  return gathered;
}

}  // namespace heddle
