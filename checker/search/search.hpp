#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "checker/result/watch.hpp"
#include "checker/search/driver.hpp"

namespace heddle {

/// A question that is put to the graph of a search.
struct GraphQuestion {
  std::vector<Atom> atoms;
  /// It is asked now and then while the graph grows. If it says yes, the search ends there.
  std::function<bool(const Graph&)> is_settled;
};

/// With neither `found` nor `stopped`, no expanded state has a violation. They are all the states that there
/// are, unless the search was `settled_early`.
struct Exploration : SearchSummary {
  struct Found {
    ViolationCause cause;
    Kind kind = Kind::Assertion;
    Place place;
    std::optional<std::vector<Transition>> transitions;  ///< The way there, unless a limit came first.
  };

  std::optional<Found> found;
  std::optional<Stopped> stopped;
  bool settled_early = false;
  std::unique_ptr<Graph> graph;  ///< If there was a question.
  State state_with_faulty_atom;  ///< That of `Graph::first_faulty`, if there is one.
  /// If it was stopped: some states from halfway through the search, and some of the newest.
  std::vector<State> earlier_states;
  std::vector<State> latest_states;
  /// If it was stopped, other than by `SearchOptions::max_states`, or if that was asked for: random states.
  std::vector<State> even_sample;
  std::vector<Share> shares;  ///< By process, if several have searched.
  bool was_left_to_one_process = false;
};

/// The kind and the place of a violation in a state. The way there is left to the caller.
[[nodiscard]] Exploration::Found identify(System& system, const State& state, const ViolationCause& cause);

/// The same at the end of a route.
[[nodiscard]] Exploration::Found identify(System& system, const State& state, Route route);

/// Searches a system for its first violation. The level that has one is finished, and the least state by
/// content wins.
[[nodiscard]] Exploration search_alone(System& system, const SearchOptions& options,
                                       const GraphQuestion* question = nullptr);

/// Another way to do that.
class Searcher : public Interface {
 public:
  [[nodiscard]] virtual Exploration search(System& system, const SearchOptions& options,
                                           const GraphQuestion* question) = 0;
};

[[nodiscard]] inline Exploration search(System& system, const SearchOptions& options,
                                        const GraphQuestion* question = nullptr) {
  return options.searcher != nullptr ? options.searcher->search(system, options, question)
                                     : search_alone(system, options, question);
}

/// All states of a small system, for counting and drawing. It does not go past a violation, and throws
/// `Stopped` past `max_states`. With `states`, it lists them too.
[[nodiscard]] std::unique_ptr<Graph> whole_graph(System& system, std::size_t max_states,
                                                 std::vector<State>* states = nullptr);

}  // namespace heddle
