#include "checker/search/distinct.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "checker/search/lift.hpp"
#include "checker/search/stuck_components.hpp"
#include "checker/search/turns.hpp"

namespace heddle {
namespace {

class DistinctViolations final : public Visitor {
 public:
  DistinctViolations(System& system, const SearchOptions& options, const State* start, Graph* graph,
                     std::set<ViolationKey>& known, const OnViolations& report)
      : system_(system),
        graph_(graph),
        driver_(system, options,
                {.start = start,
                 .goes_past_violations = true,
                 .graph = graph,
                 .follows_each_thread = graph != nullptr}),
        known_(known),
        report_(report) {}

  /// Says whether it takes a search with a graph to find the rest.
  bool run(Effort& effort) {
    const std::optional stopped = until_stopped([&] { driver_.run(*this); });
    const bool needs_graph = goes_on_ && driver_.may_have_stuck_thread();
    effort = driver_.finish().effort;
    if (stopped) throw Stopped(*stopped);
    if (graph_ == nullptr || !goes_on_) return needs_graph;
    Engine engine(system_);
    for (const Node node : find_stuck_components(*graph_, system_.watch))
      note(engine, driver_.state_at(node), node, {StuckBudget::unlimited});
    report_level();
    return false;
  }

  void on_violation(Engine& engine, State& state, Position position,
                    const ViolationCause& /*first*/) override {
    note(engine, state, position, {0});
  }

  [[nodiscard]] bool after_slice(bool ends_level) override {
    if (ends_level) report_level();
    return goes_on_;
  }

 private:
  struct Candidate {
    std::uint64_t fingerprint = 0;
    Position position = 0;
    ViolationCause cause;
  };

  /// Of the states that show one violation, the one with the least fingerprint is taken.
  void note(Engine& engine, const State& state, Position position, StuckBudget budget) {
    for (const StateViolation& shown : violations_of(engine, state, budget)) {
      if (known_.contains(shown.key)) continue;
      const Candidate candidate{engine.facts.fingerprint(state), position, shown.cause};
      const std::scoped_lock lock(mutex_);
      Candidate& least = new_.try_emplace(shown.key, candidate).first->second;
      if (std::tie(candidate.fingerprint, position) < std::tie(least.fingerprint, least.position))
        least = candidate;
    }
  }

  void report_level() {
    std::vector<NearestViolation> nearest_ones;
    for (const auto& [key, nearest] : std::exchange(new_, {})) {
      known_.insert(key);
      nearest_ones.push_back({key, nearest.position, nearest.cause});
    }
    if (!nearest_ones.empty()) goes_on_ = report_(nearest_ones, driver_);
  }

  System& system_;
  Graph* graph_;
  Driver driver_;
  std::set<ViolationKey>& known_;
  const OnViolations& report_;
  std::mutex mutex_;
  std::map<ViolationKey, Candidate> new_;
  bool goes_on_ = true;
};

}  // namespace

void search_distinct_violations(System& system, const SearchOptions& options, const State* start,
                                std::set<ViolationKey> known, Effort& effort, const OnViolations& report) {
  if (!DistinctViolations(system, options, start, nullptr, known, report).run(effort)) return;
  Graph graph;
  DistinctViolations(system, options, start, &graph, known, report).run(effort);
}

std::optional<Schedule> way_to_nearest_violation(Simulator& simulator) {
  const State start = simulator.state();
  std::set<ViolationKey> known;
  for (const StateViolation& shown : violations_of(simulator.engine(), start)) {
    if (shown.is_action()) return counterexample_of(simulator, {}, shown).schedule;
    known.insert(shown.key);
  }
  const State normal = simulator.engine().collector.collect(start);
  std::optional<Schedule> way;
  Effort effort;
  search_distinct_violations(
      simulator.system(), {}, &normal, known, effort,
      [&](std::span<const NearestViolation> nearest_ones, Driver& driver) {
        const NearestViolation nearest = std::ranges::min(nearest_ones, {}, &NearestViolation::position);
        Lift lift(simulator);
        for (const Transition transition : driver.route_to(nearest.position)) lift.follow(transition);
        Schedule last;
        for (const StateViolation& shown : violations_of(simulator.engine(), simulator.state(), {0})) {
          if (last.empty() && shown.key == nearest.key)
            last = counterexample_of(simulator, {}, shown).schedule;
        }
        simulator.restore(start);
        way = gather_turns(simulator, lift.schedule());
        way->insert(way->end(), last.begin(), last.end());
        return false;
      });
  return way;
}

}  // namespace heddle
