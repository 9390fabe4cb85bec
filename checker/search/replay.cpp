#include "checker/search/replay.hpp"

#include <stdexcept>

namespace heddle {

Kind kind_of(Simulator& simulator, const ViolationCause& cause) {
  const auto fault_of = [](const ToldStep& told, std::size_t path) {
    return told.detail.paths.at(path).fault;
  };
  switch (cause.source) {
    case ViolationCause::Source::Leak: return Kind::Leak;
    case ViolationCause::Source::Race: return Kind::Race;
    case ViolationCause::Source::Deadlock:
    case ViolationCause::Source::Stuck: return Kind::Deadlock;
    case ViolationCause::Source::Fault:
      return fault_of(*simulator.tell_step(simulator.number_of(cause.transition.thread)),
                      cause.transition.path)
          .value_or(Fault{})
          .kind();
    case ViolationCause::Source::Property: {
      const ir::Property& property = simulator.system().program.properties[cause.property];
      if (const std::optional fault = fault_of(simulator.tell_evaluation(property.function), 0))
        return fault->kind();
      return property.kind == ir::PropertyKind::Final ? Kind::Final : Kind::Invariant;
    }
  }
  throw std::logic_error("unknown finding");
}

std::optional<Counterexample> replay(Simulator& simulator, const Schedule& schedule, Scrutiny scrutiny,
                                     StuckBudget& budget) {
  simulator.restart();
  Schedule taken;
  std::optional<ViolationCause> cause;
  for (const Action action : schedule) {
    if (scrutiny == Scrutiny::EveryState) cause = simulator.inspect();
    if (cause) break;
    const Path* const path = simulator.path_of(action);
    if (path == nullptr) continue;
    taken.push_back(action);
    if ((path->flags & Path::fault) != 0) {
      cause = {ViolationCause::Source::Fault, {simulator.threads()[action.thread], action.path}};
      break;
    }
    simulator.take(*path);
  }
  if (!cause) cause = simulator.inspect_fully(budget);
  if (!cause) return std::nullopt;
  return Counterexample{std::move(taken), *cause, kind_of(simulator, *cause)};
}

}  // namespace heddle
