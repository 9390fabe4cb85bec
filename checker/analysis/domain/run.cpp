#include "checker/analysis/domain/run.hpp"

#include <stdexcept>

namespace heddle {
namespace {

ToldStep request_for(const Scene& scene) {
  ToldStep told{.detail = {.lists_sites = true}};
  if (scene.symbols) approximation::request(told.detail, *scene.symbols);
  return told;
}

}  // namespace

Scene Scene::after(const ToldStep& told, std::size_t path) const {
  Scene next{state};
  take(next.state, told.step.paths[path]);
  if (symbols) next.symbols = approximation::symbols_of(told.detail.paths[path]);
  return next;
}

ToldStep AbstractStepper::step(Scene& scene, Address thread) {
  ToldStep told = request_for(scene);
  told.step = machine_.step(scene.state, thread, memory_, &told.detail);
  return told;
}

ToldStep AbstractStepper::evaluate(Scene& scene, Index function, Words arguments) {
  ToldStep told = request_for(scene);
  told.step = machine_.evaluate(scene.state, function, arguments, memory_, &told.detail);
  return told;
}

Run run_of(const Violation& violation, const ir::Program& program, Watch& watch) {
  const auto simulator = std::make_shared<Simulator>(program, watch);
  Run run{.system = {simulator, &simulator->system()}, .kind = violation.kind};
  Schedule schedule = violation.lasso ? violation.lasso->lead_in : violation.story.execution.schedule;
  if (violation.lasso)
    schedule.insert(schedule.end(), violation.lasso->loop.begin(), violation.lasso->loop.end());
  bool ends_in_fault = false;
  for (const Action action : schedule) {
    watch.poll();
    const Path* const path = simulator->path_of(action);
    if (path == nullptr) throw std::logic_error("a counterexample has an action that cannot be taken");
    run.turns.push_back(
        {{simulator->state()}, {simulator->threads()[action.thread], action.path}, action.thread});
    ends_in_fault = (path->flags & Path::fault) != 0;
    if (!ends_in_fault) simulator->take(*path);
  }
  run.last = {simulator->state()};
  run.threads = simulator->threads();
  if (ends_in_fault) {
    run.cause = {ViolationCause::Source::Fault, run.turns.back().transition};
  } else {
    run.cause = simulator->inspect_fully().value_or(ViolationCause{ViolationCause::Source::Property});
  }
  return run;
}

}  // namespace heddle
