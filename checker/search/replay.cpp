#include "checker/search/replay.hpp"

#include <stdexcept>

namespace heddle {

Kind kind_of(Simulator& simulator, const Finding& finding) {
  const auto fault_of = [](const ToldStep& told, std::size_t path) {
    return told.detail.paths.at(path).fault;
  };
  switch (finding.source) {
    case Finding::Source::Leak: return Kind::Leak;
    case Finding::Source::Race: return Kind::Race;
    case Finding::Source::Deadlock:
    case Finding::Source::Stuck: return Kind::Deadlock;
    case Finding::Source::Fault:
      return fault_of(simulator.tell_step(simulator.number_of(finding.hop.thread)), finding.hop.path)
          .value_or(Fault{})
          .kind();
    case Finding::Source::Property: {
      const ir::Property& property = simulator.system().program.properties[finding.property];
      if (const std::optional fault = fault_of(simulator.tell_evaluation(property.function), 0))
        return fault->kind();
      return property.kind == ir::PropertyKind::Final ? Kind::Final : Kind::Invariant;
    }
  }
  throw std::logic_error("unknown finding");
}

std::optional<Failure> replay(Simulator& simulator, const Schedule& schedule, Scrutiny scrutiny,
                              StuckBudget& budget) {
  simulator.restart();
  Schedule taken;
  std::optional<Finding> finding;
  for (const Action action : schedule) {
    if (scrutiny == Scrutiny::EveryState) finding = simulator.inspect();
    if (finding) break;
    const Path* const path = simulator.path_of(action);
    if (path == nullptr) continue;
    taken.push_back(action);
    if ((path->flags & Path::fault) != 0) {
      finding = {Finding::Source::Fault, {simulator.threads()[action.thread], action.path}};
      break;
    }
    simulator.take(*path);
  }
  if (!finding) finding = simulator.inspect_fully(budget);
  if (!finding) return std::nullopt;
  return Failure{std::move(taken), *finding, kind_of(simulator, *finding)};
}

}  // namespace heddle
