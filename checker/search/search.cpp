#include "checker/search/search.hpp"

#include <stdexcept>
#include <utility>

#include "checker/search/footprint_guess.hpp"
#include "checker/search/least.hpp"
#include "checker/search/sampling.hpp"
#include "checker/search/scout_beside.hpp"
#include "checker/search/state_samples.hpp"
#include "checker/search/stuck_components.hpp"
#include "checker/search/stuck_walk.hpp"
#include "checker/search/violations.hpp"

namespace heddle {
namespace {

constexpr std::size_t growth_between_checks = 8;

/// One run of the driver towards a first violation. It may find that it has to start again: with another
/// guess, or with a graph in which to look for stuck threads.
class FirstViolation final : public Visitor {
 public:
  FirstViolation(System& system, const SearchOptions& options, FootprintGuess& guess,
                 const GraphQuestion* question, bool keeps_graph)
      : system_(system),
        options_(options),
        guess_(guess),
        question_(question),
        graph_(keeps_graph ? std::make_unique<Graph>() : nullptr),
        driver_(
            system, options,
            {.start = options.start,
             .guess = guess.footprints(),
             .graph = graph_.get(),
             .atoms = question != nullptr ? std::span<const Atom>(question->atoms) : std::span<const Atom>(),
             .follows_each_thread = keeps_graph}),
        next_check_(options.thresholds.states_before_early_check),
        scout_(system, options) {
    if (graph_) graph_->has_store_buffers = system.features->buffers_writes;
  }

  [[nodiscard]] bool needs_graph() const { return needs_graph_; }

  /// Nothing if the search must start again.
  std::optional<Exploration> run() {
    std::optional stopped = until_stopped([&] { driver_.run(*this); });
    if (must_restart_) return std::nullopt;
    Exploration result{driver_.finish()};
    if (!stopped && !least_.get() && !scout_.has_found() && !settled_early_ && graph_)
      stopped = until_stopped([&] { look_for_stuck_thread(); });
    if (const std::optional<Candidate>& least = least_.get()) {
      graph_.reset();
      Exploration::Found& found = result.found.emplace(identify(system_, least->state, least->cause));
      const Reprieve reprieve(system_.watch);
      static_cast<void>(until_stopped([&] { found.transitions = driver_.route_to(least->position); }));
    } else if (scout_.has_found()) {
      result.found = scout_.found();
    } else if (stopped) {
      graph_.reset();
      result.stopped = stopped;
    }
    const Reprieve to_sample(system_.watch);
    add_samples(result, driver_, options_, system_.watch);
    result.settled_early = settled_early_;
    if (const std::optional faulty = graph_ ? graph_->first_faulty() : std::nullopt)
      result.state_with_faulty_atom = driver_.state_at(*faulty);
    if (question_ != nullptr) result.graph = std::move(graph_);
    return result;
  }

  void on_violation(Engine& engine, State& state, Position position, const ViolationCause& cause) override {
    least_.offer(engine.facts.fingerprint(state), [&] { return Candidate{position, state, cause}; });
  }

  void beside_slice() override { scout_.keep_up(driver_.stored(), driver_.expanded()); }

  [[nodiscard]] bool wants_successors() const override { return !least_.get() && !scout_.has_found(); }

  [[nodiscard]] bool after_slice(bool ends_level) override {
    if (least_.get() || scout_.has_found()) return least_.get() && !ends_level;

    needs_graph_ = !graph_ && driver_.may_have_stuck_thread();
    const bool has_more = driver_.expanded() < driver_.stored();
    must_restart_ =
        needs_graph_ || (ends_level && (review_guess(has_more) || (has_more && review_heap_order())));
    if (must_restart_ || (ends_level && options_.ends_once_partial && driver_.has_left_paths_out()))
      return false;
    // Only at the end of a level is the guess known to have held.
    if (graph_ && ends_level && has_more && is_check_due()) check_early();
    return !least_.get() && !settled_early_;
  }

 private:
  struct Candidate {
    Position position = 0;
    State state;
    ViolationCause cause;
  };

  /// Says whether the guess has changed.
  bool review_guess(bool has_more) {
    const bool begins = has_more && options_.start == nullptr && guess_.is_due(driver_.stored());
    return (begins || guess_.is_in_force()) && guess_.changes(driver_.footprints());
  }

  /// Says whether it has changed the order in which objects are laid out. It looks while the search is small.
  bool review_heap_order() {
    const std::size_t stored = driver_.stored();
    if (system_.lays_out_in_reverse || options_.start != nullptr || stored < next_heap_review_ ||
        stored > options_.thresholds.slice_size)
      return false;
    next_heap_review_ = 2 * stored;
    const State newer = driver_.state_at(stored - 1);
    return newer.size() - system_.first_object >= options_.thresholds.heap_worth_reordering &&
           choose_heap_order(system_, driver_.state_at(stored / 2), newer);
  }

  // The checks come ever more rarely, so that all of them together cost a part of the last. One is put off
  // while the frontier shrinks, since the search may be near its end.
  bool is_check_due() {
    const std::size_t frontier = driver_.stored() - driver_.expanded();
    const bool shrinks = std::exchange(last_frontier_, frontier) > frontier;
    return graph_->size() >= next_check_ * (shrinks ? growth_between_checks : 1);
  }

  void check_early() {
    next_check_ =
        graph_->size() *
        (graph_->size() < 2 * options_.thresholds.states_before_early_check ? 3 : growth_between_checks);
    look_for_stuck_thread();
    settled_early_ = !least_.get() && question_ != nullptr && question_->is_settled(*graph_);
  }

  void look_for_stuck_thread() {
    if (!driver_.may_have_stuck_thread()) return;
    const std::vector<Node> stuck = find_stuck_components(*graph_, system_.watch);
    if (stuck.empty()) return;
    least_.offer(0, [&] {
      return Candidate{stuck.front(), driver_.state_at(stuck.front()), {ViolationCause::Source::Stuck}};
    });
  }

  System& system_;
  const SearchOptions& options_;
  FootprintGuess& guess_;
  const GraphQuestion* question_;
  std::unique_ptr<Graph> graph_;
  Driver driver_;
  std::size_t next_check_;
  std::size_t last_frontier_ = 0;
  std::size_t next_heap_review_ = 4;

  Least<std::uint64_t, Candidate> least_;  ///< By fingerprint.
  ScoutBeside scout_;
  bool must_restart_ = false;
  bool needs_graph_ = false;
  bool settled_early_ = false;
};

}  // namespace

Exploration::Found identify(System& system, const State& state, const ViolationCause& cause) {
  const Reprieve reprieve(system.watch);
  Engine engine(system);
  for (const StateViolation& shown : violations_of(engine, state, {0})) {
    if (shown.cause.source == cause.source && shown.cause.transition.thread == cause.transition.thread)
      return {cause, shown.key.kind, shown.place};
  }
  const std::vector<Address> stuck = StuckWalk(engine, Thresholds().steps_of_stuck_test).suspects(state);
  if (cause.source != ViolationCause::Source::Stuck || stuck.empty())
    throw std::logic_error("a violation is gone");
  return {cause, Kind::Deadlock, place_of(system, state, stuck.front())};
}

Exploration::Found identify(System& system, const State& state, Route route) {
  Exploration::Found found = identify(system, state, route.cause);
  found.transitions = std::move(route.transitions);
  return found;
}

Exploration search_alone(System& system, const SearchOptions& options, const GraphQuestion* question) {
  FootprintGuess guess(system, options.thresholds);
  for (bool keeps_graph = question != nullptr;;) {
    FirstViolation attempt(system, options, guess, question, keeps_graph);
    if (std::optional result = attempt.run()) return std::move(*result);
    keeps_graph = keeps_graph || attempt.needs_graph();
  }
}

std::unique_ptr<Graph> whole_graph(System& system, std::size_t max_states, std::vector<State>* states) {
  auto graph = std::make_unique<Graph>();
  const SearchOptions options{.max_states = max_states};
  Driver driver(system, options, {.graph = graph.get()});
  Visitor to_the_end;
  driver.run(to_the_end);
  for (Position position = 0; states != nullptr && position < driver.stored(); ++position)
    states->push_back(driver.state_at(position));
  return graph;
}

}  // namespace heddle
