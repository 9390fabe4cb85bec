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
                     std::set<Mark>& known, const OnShowings& report)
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

  void on_violation(Engine& engine, State& state, Position position, const Finding& /*first*/) override {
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
    Finding finding;
  };

  /// Of the states that show a mark, the one with the least fingerprint is taken.
  void note(Engine& engine, const State& state, Position position, StuckBudget budget) {
    for (const Offence& offence : offences_of(engine, state, budget)) {
      if (known_.contains(offence.mark)) continue;
      const Candidate candidate{engine.facts.fingerprint(state), position, offence.finding};
      const std::scoped_lock lock(mutex_);
      Candidate& least = new_.try_emplace(offence.mark, candidate).first->second;
      if (std::tie(candidate.fingerprint, position) < std::tie(least.fingerprint, least.position))
        least = candidate;
    }
  }

  void report_level() {
    std::vector<Showing> showings;
    for (const auto& [mark, showing] : std::exchange(new_, {})) {
      known_.insert(mark);
      showings.push_back({mark, showing.position, showing.finding});
    }
    if (!showings.empty()) goes_on_ = report_(showings, driver_);
  }

  System& system_;
  Graph* graph_;
  Driver driver_;
  std::set<Mark>& known_;
  const OnShowings& report_;
  std::mutex mutex_;
  std::map<Mark, Candidate> new_;
  bool goes_on_ = true;
};

}  // namespace

void search_distinct_violations(System& system, const SearchOptions& options, const State* start,
                                std::set<Mark> known, Effort& effort, const OnShowings& report) {
  if (!DistinctViolations(system, options, start, nullptr, known, report).run(effort)) return;
  Graph graph;
  DistinctViolations(system, options, start, &graph, known, report).run(effort);
}

std::optional<Schedule> way_to_nearest_violation(Simulator& simulator) {
  const State start = simulator.state();
  std::set<Mark> known;
  for (const Offence& offence : offences_of(simulator.engine(), start)) {
    if (offence.is_action()) return failure_of(simulator, {}, offence).schedule;
    known.insert(offence.mark);
  }
  const State normal = simulator.engine().collector.collect(start);
  std::optional<Schedule> way;
  Effort effort;
  search_distinct_violations(
      simulator.system(), {}, &normal, known, effort, [&](std::span<const Showing> showings, Driver& driver) {
        const Showing nearest = std::ranges::min(showings, {}, &Showing::position);
        Lift lift(simulator);
        for (const Hop hop : driver.route_to(nearest.position)) lift.follow(hop);
        Schedule last;
        for (const Offence& offence : offences_of(simulator.engine(), simulator.state(), {0})) {
          if (last.empty() && offence.mark == nearest.mark)
            last = failure_of(simulator, {}, offence).schedule;
        }
        simulator.restore(start);
        way = gather_turns(simulator, lift.schedule());
        way->insert(way->end(), last.begin(), last.end());
        return false;
      });
  return way;
}

}  // namespace heddle
