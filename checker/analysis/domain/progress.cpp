#include "checker/analysis/domain/progress.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace heddle::domain {

ProgressGraph::Vertex& ProgressGraph::vertex(std::size_t state) {
  if (state >= vertices_.size()) vertices_.resize(state + 1);
  return vertices_[state];
}

void ProgressGraph::open(std::size_t state, std::vector<Goal> goals) {
  vertex(open_ = state).goals = std::move(goals);
}

void ProgressGraph::add_step(Address thread, const ToldStep& told) {
  const auto is_real = [](const Path& path) { return (path.flags & Path::real) != 0; };
  const std::span<const Path> paths = told.step.paths;
  vertex(open_).steps.push_back(
      {thread, told.detail.blocked.empty() && !paths.empty() && std::ranges::all_of(paths, is_real)});
}

void ProgressGraph::add_path(const Path& path, const PathDetail& detail, std::size_t target,
                             const Collector& collector) {
  Transition transition{
      target, (path.flags & Path::progress) != 0,
      (path.flags & Path::real) != 0 && std::ranges::none_of(detail.choices, &Choice::is_case)};
  for (const Goal goal : vertex(open_).goals) transition.moved.push_back(collector.moved(goal.thread));
  vertex(open_).steps.back().transitions.push_back(std::move(transition));
}

void ProgressGraph::replace(std::size_t state, std::size_t wider) { vertex(state).wider = wider; }

bool ProgressGraph::is_met(std::size_t state, Address thread) const {
  while (state < vertices_.size() && vertices_[state].wider != 0) state = vertices_[state].wider;
  if (state >= vertices_.size()) return true;
  return std::ranges::all_of(vertices_[state].goals,
                             [&](Goal goal) { return goal.thread != thread || goal.is_met; });
}

bool ProgressGraph::meets(const ThreadStep& step, std::size_t goal, Address thread) const {
  bool all_do = step.is_total;
  for (const Transition& transition : step.transitions) {
    const bool does =
        (step.thread == thread && transition.progresses) || is_met(transition.target, transition.moved[goal]);
    if (does && transition.is_certain) return true;
    all_do = all_do && does;
  }
  return all_do;
}

// A least fixed point. Most transitions lead to later states, so it goes backwards.
bool ProgressGraph::proves_progress(const Watch& watch) {
  bool all_are_met = false;
  for (bool has_changed = true; has_changed && !all_are_met;) {
    has_changed = false;
    all_are_met = true;
    for (Vertex& state : vertices_ | std::views::reverse) {
      watch.poll();
      for (std::size_t index = 0; index < state.goals.size() && state.wider == 0; ++index) {
        Goal& goal = state.goals[index];
        if (goal.is_met) continue;
        goal.is_met = std::ranges::any_of(
            state.steps, [&](const ThreadStep& step) { return meets(step, index, goal.thread); });
        has_changed = has_changed || goal.is_met;
        all_are_met = all_are_met && goal.is_met;
      }
    }
  }
  return all_are_met;
}

}  // namespace heddle::domain
