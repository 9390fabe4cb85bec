#include "checker/search/sampling.hpp"

#include <algorithm>
#include <random>

#include "checker/search/expander.hpp"

namespace heddle {
namespace {

constexpr std::size_t longest_run = 512;
constexpr std::size_t steps_between_samples = 16;
constexpr Address many_writers(~Word{0});

void note_writes(const System& system, Address thread, const Path& path, std::vector<Address>& writers) {
  for (const Change change : path.changes) {
    if (change.address >= writers.size()) continue;
    Address& writer = writers[change.address];
    writer = (writer == 0 || writer == thread) && thread < system.first_object ? thread : many_writers;
  }
}

Samples take_samples(System& system, std::size_t steps) {
  Samples samples{.sole_writers = std::vector<Address>(system.first_spawned)};
  Expander expander(system);
  std::mt19937_64 random;
  std::vector<const LiveThread*> enabled;
  State state = expander.engine.initial_state();
  State previous;
  for (std::size_t work = 0, length = 0; work < steps; work += 1 + state.size() / 256) {
    enabled.clear();
    if (++length < longest_run && !expander.inspect(state) && !expander.find_fault()) {
      for (const LiveThread& live : expander.live_threads()) {
        if (!live.step->paths.empty()) enabled.push_back(&live);
      }
    }
    if (enabled.empty()) {
      // Where one step can end a run at any time, few would get far. So it mostly takes that step back.
      const bool starts_again = length >= longest_run || length == 1 || random() % 16 == 0;
      state = starts_again ? expander.engine.initial_state() : previous;
      length = starts_again ? 0 : length;
      continue;
    }
    if (samples.states.empty() || random() % steps_between_samples == 0) samples.states.push_back(state);
    const LiveThread& live = *enabled[random() % enabled.size()];
    const Path& path = live.step->paths[random() % live.step->paths.size()];
    if (!expander.kind().is_initialising) note_writes(system, live.thread, path, samples.sole_writers);
    previous = state;
    state = expander.engine.successor(previous, path);
  }
  const std::span<const por::Footprint> footprints = expander.engine.stepper.machine().footprints();
  samples.footprints.assign(footprints.begin(), footprints.end());
  std::ranges::replace(samples.sole_writers, many_writers, 0);
  return samples;
}

}  // namespace

std::optional<Samples> sample_runs(System& system, std::size_t steps) {
  try {
    return take_samples(system, steps);
  } catch (const Stopped& stopped) {
    if (stopped.reason != Stop::Size) throw;
    return std::nullopt;
  }
}

LayoutHints layout_hints_from(const System& system, const Samples& samples) {
  LayoutHints hints = system.layout_hints();
  for (LayoutHints::Cell& cell : hints.cells) {
    if (cell.address >= System::first_global && cell.address < system.first_spawned &&
        samples.sole_writers[cell.address] != 0)
      cell.group = samples.sole_writers[cell.address] - system.first_starter;
  }
  const auto is_global = [&](const LayoutHints::Cell& cell) { return cell.address < system.first_starter; };
  std::ranges::sort(hints.cells, {}, [&](const LayoutHints::Cell& cell) {
    return std::tuple(cell.group, is_global(cell), cell.family, cell.address);
  });
  return hints;
}

bool choose_heap_order(System& system, const State& older, const State& newer) {
  Engine engine(system);
  const auto distance = [&](bool in_reverse) {
    system.lays_out_in_reverse = in_reverse;
    const State one = engine.collector.collect(older);
    const State& other = engine.collector.collect(newer);
    std::size_t count = 0;
    for (Address cell = system.first_object; cell < std::min(one.size(), other.size()); ++cell)
      count += one[cell] != other[cell] ? 1 : 0;
    return count;
  };
  const std::size_t reversed = distance(true);
  const bool is_better = 4 * reversed < distance(false);
  system.lays_out_in_reverse = is_better;
  return is_better;
}

}  // namespace heddle
