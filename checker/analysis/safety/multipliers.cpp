// If leaving a variable out makes each state equal to k others, it multiplies the states by k + 1. A sample
// of n among N states then has about k n (n - 1) / 2 (N - 1) such pairs, so counting those gives k.

#include "checker/analysis/safety/multipliers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory_resource>
#include <random>
#include <ranges>
#include <set>
#include <utility>

#include "checker/analysis/safety/state_parts.hpp"
#include "checker/machine/engine.hpp"
#include "checker/result/wording.hpp"

namespace heddle {
namespace {

constexpr std::size_t most_named = 3;
constexpr std::size_t most_parts = 256;
constexpr double least_factor = 1.5;
constexpr std::uint64_t fewest_pairs = 4;
constexpr std::size_t most_trials = 24;
constexpr std::size_t steps_of_trial = 200;

/// The states of the sample that are equal but for something.
struct Twins {
  double factor = 1;
  std::vector<std::pair<std::size_t, std::size_t>> some;  ///< Pairs of positions in the sample.
};

class Study {
 public:
  Study(System& system, std::span<const State> sample, std::uint64_t total)
      : engine_(system), parts_(system), sample_(sample), total_(total) {
    for (std::size_t index = 0; index < sample.size(); ++index) {
      system.watch.poll();
      const StateParts::Hashes& hashes = parts_.hashes_of(sample[index]);
      wholes_.push_back(hashes.whole);
      columns_.resize(std::max(columns_.size(), std::min(hashes.exact.size(), most_parts)));
      for (std::size_t part = 0; part < columns_.size(); ++part)
        columns_[part].note(index, hashes, part, parts_.parts()[part].has_order);
    }
  }

  std::vector<std::string> sentences() {
    std::vector<std::pair<Twins, std::size_t>> found;
    for (std::size_t part = 0; part < columns_.size(); ++part) {
      if (parts_.parts()[part].name.empty() || !columns_[part].varies) continue;
      if (Twins twins = twins_by(columns_[part], false); twins.factor >= least_factor)
        found.emplace_back(std::move(twins), part);
    }
    std::ranges::sort(found, {}, [](const auto& each) { return std::pair(-each.first.factor, each.second); });
    found.resize(std::min(found.size(), most_named));
    std::vector<std::string> all;
    all.reserve(found.size());
    for (const auto& [twins, part] : found) {
      const StateParts::Part named = parts_.parts()[part];
      all.push_back(fmt::format("{}{} multiplies the states about {} times: {}", named.name,
                                named.line == 0 ? "" : fmt::format(" (line {})", named.line),
                                rounded(twins.factor), advice(part, twins)));
    }
    return all;
  }

 private:
  /// One part, in all states of the sample.
  struct Column {
    std::vector<std::uint64_t> exact;
    std::vector<std::uint64_t> unordered;
    bool varies = false;

    void note(std::size_t index, const StateParts::Hashes& hashes, std::size_t part, bool has_order) {
      exact.resize(index);
      exact.push_back(hashes.exact[part]);
      varies = varies || exact.back() != exact.front();
      if (!has_order) return;
      unordered.resize(index);
      unordered.push_back(hashes.unordered[part]);
    }
  };

  static std::string rounded(double factor) {
    if (factor < 3) return fmt::format("{:.1f}", factor);
    const double unit = std::pow(10.0, std::max(0.0, std::floor(std::log10(factor)) - 1));
    return with_commas(static_cast<std::int64_t>(std::round(factor / unit) * unit));
  }

  [[nodiscard]] Twins twins_by(const Column& column, bool keeps_contents) const {
    engine_.system.watch.poll();
    std::vector<std::pair<std::uint64_t, std::size_t>> keys;
    keys.reserve(wholes_.size());

    for (std::size_t index = 0; index < wholes_.size(); ++index)
      keys.emplace_back(wholes_[index] - column.exact[index] + (keeps_contents ? column.unordered[index] : 0),
                        index);
    std::ranges::sort(keys);
    Twins twins;
    std::uint64_t pairs = 0;
    for (std::size_t at = 1, earlier = 0; at < keys.size(); ++at) {
      earlier = keys[at].first == keys[at - 1].first ? earlier + 1 : 0;
      pairs += earlier;
      if (earlier == 1 && twins.some.size() < most_trials)
        twins.some.emplace_back(keys[at - 1].second, keys[at].second);
    }
    const auto size = static_cast<double>(keys.size());
    if (pairs >= fewest_pairs)
      twins.factor += 2 * static_cast<double>(pairs) * static_cast<double>(total_ - 1) / (size * (size - 1));
    return twins;
  }

  std::string advice(std::size_t part, const Twins& twins) {
    const StateParts::Part named = parts_.parts()[part];
    const ir::Variable* const variable =
        named.variable == ir::no_index ? nullptr : &engine_.system.program.variables[named.variable];
    const bool is_channel = variable != nullptr && variable->channel_type != ir::no_index;
    if (named.has_order) {
      const Twins reordered = twins_by(columns_[part], true);
      if (reordered.factor >= least_factor && std::ranges::all_of(reordered.some, [&](auto pair) {
            return run_alike(sample_[pair.first], sample_[pair.second], part);
          }))
        return fmt::format("its order alone makes {} of that, and was not seen to matter, so make it {}",
                           rounded(reordered.factor), is_channel ? "`unordered`" : "a `bag` or a `set`");
    }
    if (is_channel) return "try a smaller capacity, or fewer kinds of message";
    if (variable != nullptr && variable->is_global() && is_mostly_stale(twins))
      return fmt::format("most of its old values are never read again, so clear {} after use",
                         variable->size > 1 ? "each slot" : "it");
    return "let it take fewer values";
  }

  /// Whether two states have the same choices all along a random run, but for the order of one part.
  bool run_alike(State first, State second, std::size_t part) {
    for (std::size_t steps = 0; steps < steps_of_trial && first != second; ++steps) {
      engine_.system.watch.poll();
      std::map ours = successors(std::move(first), part);
      std::map theirs = successors(std::move(second), part);
      if (!std::ranges::equal(std::views::keys(ours), std::views::keys(theirs))) return false;
      if (ours.empty()) break;
      const auto chosen = std::next(ours.begin(), static_cast<std::ptrdiff_t>(random_() % ours.size()));
      first = std::move(chosen->second);
      second = std::move(theirs[chosen->first]);
    }
    return true;
  }

  /// Where a state can go, by a hash that ignores the order of one part. A fault leads to the empty state.
  std::map<std::uint64_t, State> successors(State state, std::size_t part) {
    engine_.stepper.forget_recent();
    std::vector<LiveThread> live_threads;
    static_cast<void>(engine_.list_steps(state, live_threads));
    std::map<std::uint64_t, State> all;
    for (const LiveThread& live : live_threads) {
      for (const Path& path : live.step->paths) {
        const State next = (path.flags & Path::fault) != 0 ? State() : engine_.successor(state, path);
        all.emplace(next.empty() ? 0 : parts_.hashes_of(next).without_order(part), next);
      }
    }
    return all;
  }

  bool is_mostly_stale(const Twins& twins) {
    std::size_t cells = 0;
    std::size_t read = 0;
    for (const auto& [first, second] : twins.some) {
      std::set<Word> differing;
      for (Word cell = System::first_global; cell < engine_.system.first_spawned; ++cell) {
        if (sample_[first][cell] != sample_[second][cell]) differing.insert(cell);
      }
      cells += differing.size();
      read += count_reads(sample_[first], std::move(differing));
    }
    return 2 * read < cells;
  }

  /// How many of some globals' cells a property, or a random run, reads before they are written.
  std::size_t count_reads(State state, std::set<Word> cells) {
    std::size_t count = 0;
    const auto look_at = [&](const PathDetail& path) {
      for (const Event& event : path.events) {
        if (event.what == Event::What::Read || event.what == Event::What::Write) {
          const bool reads = event.what == Event::What::Read || event.site->op != ir::Op::Store;
          count += cells.erase(event.cell.address()) * std::size_t{reads};
        }
      }
    };
    Machine& machine = engine_.stepper.machine();
    std::pmr::monotonic_buffer_resource memory;
    for (const ir::Property& property : engine_.system.program.properties) {
      StepDetail detail;
      static_cast<void>(machine.evaluate(state, property.function, {}, memory, &detail));
      std::ranges::for_each(detail.paths, look_at);
    }
    std::vector<LiveThread> live_threads;
    for (std::size_t steps = 0; steps < steps_of_trial && !cells.empty(); ++steps) {
      engine_.system.watch.poll();
      static_cast<void>(engine_.list_live_threads(state, live_threads));
      if (live_threads.empty()) break;
      StepDetail detail;
      const Step step =
          machine.step(state, live_threads[random_() % live_threads.size()].thread, memory, &detail);
      std::ranges::for_each(detail.blocked, look_at);
      if (step.paths.empty() || (step.flags & Path::fault) != 0) continue;
      const std::size_t path = random_() % step.paths.size();
      look_at(detail.paths[path]);
      take(state, step.paths[path]);
    }
    return count;
  }

  Engine engine_;
  StateParts parts_;
  std::span<const State> sample_;
  std::uint64_t total_;
  std::vector<std::uint64_t> wholes_;
  std::vector<Column> columns_;
  std::minstd_rand random_;
};

}  // namespace

std::vector<std::string> what_multiplies(System& system, std::span<const State> sample, std::uint64_t total) {
  return sample.size() < 2 ? std::vector<std::string>{} : Study(system, sample, total).sentences();
}

}  // namespace heddle
