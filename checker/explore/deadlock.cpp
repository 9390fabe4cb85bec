#include "checker/explore/deadlock.hpp"

#include <unordered_set>
#include <vector>

#include "checker/explore/races.hpp"

namespace heddle {
namespace {

/// A breadth-first search in which only some threads move, and which ends at the first progress.
class Probe {
 public:
  explicit Probe(Engine& engine) : engine_(engine) {}

  void add(const State& state, std::span<const Address> movers) {
    Node node = state;
    node.insert(node.end(), movers.begin(), movers.end());
    if (const auto [entry, is_new] = seen_.insert(std::move(node)); is_new) queue_.push_back(&*entry);
  }

  bool finds_progress() {
    for (; next_ < queue_.size(); ++next_) {
      engine_.system.watch.poll();
      engine_.stepper.forget_recent();
      const Node& node = *queue_[next_];
      state_.assign(node.begin(), node.begin() + node[0]);
      moves_.clear();
      for (const Address thread : Words(node).subspan(node[0]))
        moves_.push_back({thread, &engine_.stepper.step(state_, thread)});
      if (engine_.system.program.semantics.report_races && find_race(moves_)) return true;
      for (const Move& move : moves_) {
        if (follow(*move.step)) return true;
      }
    }
    return false;
  }

  /// Whether any step so far has written a location that can race.
  [[nodiscard]] bool has_written() const { return has_written_; }

 private:
  /// A state, and after it the threads that may move.
  using Node = std::vector<Word>;

  bool follow(const Step& step) {
    if ((step.flags & Path::progress) != 0) return true;
    has_written_ = has_written_ || step.access_masks.written != 0;
    for (const Path& path : step.paths) {
      if ((path.flags & Path::real) == 0) continue;
      const State& next = engine_.successor(state_, path);
      if (engine_.collector.leaked() != 0) return true;
      movers_.clear();
      for (const Move& move : moves_) movers_.push_back(engine_.collector.moved(move.thread));
      add(next, movers_);
    }
    return false;
  }

  Engine& engine_;
  std::unordered_set<Node, WordsHash> seen_;
  std::vector<const Node*> queue_;
  std::size_t next_ = 0;
  bool has_written_ = false;
  State state_;
  std::vector<Move> moves_;
  std::vector<Address> movers_;
};

/// The common case: a thread that only reads and works on its slots comes to progress in a few steps.
/// Those need no collector: garbage, and a mark left on it, change nothing that the thread does.
bool progresses_soon(Engine& engine, State& state, Address thread) {
  constexpr int patience = 8;
  const ThreadId start = state[thread];
  bool progresses = false;
  for (int tries = 0; tries < patience && !progresses; ++tries) {
    const Step& step = engine.stepper.step(state, thread);
    progresses = (step.flags & Path::progress) != 0;
    if ((step.flags & Path::real) == 0 || step.paths.front().changes.size() != 1) break;
    const ThreadId next = step.paths.front().changes.front().value;
    if (std::exchange(state[thread], next) == next || next == start) break;
  }
  state[thread] = start;
  return progresses;
}

}  // namespace

// Without progress memory stands still, so each thread goes its own way and can be tried alone. Only a
// race takes two, and only a leak, an abort or a history can take more.
bool is_deadlock(Engine& engine, State& state) {
  const System& system = engine.system;
  std::vector<Address> threads;
  bool progresses = false;
  system.for_each_thread(state, [&](Address thread) {
    if (progresses || state[thread] == ended_thread ||
        (system.is_initialising(state) && thread != system.first_starter))
      return;
    progresses = progresses_soon(engine, state, thread);
    if (!progresses) threads.push_back(thread);
  });
  if (progresses) return false;

  Probe probe(engine);
  for (const Address& thread : threads) probe.add(state, {&thread, 1});
  if (probe.finds_progress()) return false;
  if ((system.program.semantics.report_leaks && state.size() > system.first_object) ||
      system.tables.has_transactions() || system.history != 0) {
    probe.add(state, threads);
  } else if (probe.has_written() && system.program.semantics.report_races) {
    for (std::size_t second = 1; second < threads.size(); ++second) {
      for (std::size_t first = 0; first < second; ++first)
        probe.add(state, std::array{threads[first], threads[second]});
    }
  }
  return !probe.finds_progress();
}

}  // namespace heddle
