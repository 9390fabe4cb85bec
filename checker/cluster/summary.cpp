#include "checker/cluster/summary.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace heddle::cluster {
namespace {

struct Scalars {
  Effort effort;
  bool final_state = false;
  bool standstill = false;
  Path::Flags path_flags = 0;
};

Message message_of(SearchSummary& summary, const System& system) {
  Observations& seen = summary.observations;
  Message message;
  put(message, Scalars{summary.effort, seen.final_state, seen.standstill, seen.path_flags});
  for (const auto& feature : system.features->all) put_all(message, feature->findings());
  put_all(message, std::vector<std::uint8_t>(seen.witnessed.begin(), seen.witnessed.end()));
  put_all(message, summary.coverage);
  put_all(message, summary.shared_shapes);
  put_all(message, seen.outcomes.take());
  return message;
}

std::vector<ir::Type> types_of_outcome(const System& system) {
  std::vector<ir::Type> types;
  for (const Index index : system.setup.observers.outcomes)
    types.insert(types.end(), system.program.variables[index].size, system.program.variables[index].type);
  return types;
}

}  // namespace

void collect(SearchSummary& summary, const System& system, Network& network, const Dictionary& dictionary) {
  std::vector<Message> outgoing(network.size());
  if (network.rank() != 0) outgoing.front() = message_of(summary, system);
  const std::vector<Message> incoming = network.exchange(std::move(outgoing));
  const std::vector<ir::Type> types = types_of_outcome(system);
  for (std::size_t sender = 1; network.rank() == 0 && sender < incoming.size(); ++sender) {
    Reader reader(incoming[sender]);
    const auto scalars = reader.one<Scalars>();
    summary.effort.add(scalars.effort);
    for (const auto& feature : system.features->all) feature->add_findings(reader.words());
    const std::vector witnessed = reader.all<std::uint8_t>();
    Observations seen{
        scalars.final_state, scalars.standstill, scalars.path_flags, {witnessed.begin(), witnessed.end()}};
    // A process that owns no state has no entries.
    seen.witnessed.resize(system.program.properties.size());
    for (std::vector<std::uint8_t>* const marks : {&summary.coverage, &summary.shared_shapes})
      std::ranges::transform(*marks, reader.all<std::uint8_t>(), marks->begin(), std::bit_or());
    std::vector cells = reader.all<std::int64_t>();
    for (std::size_t first = 0; first < cells.size(); first += types.size()) {
      const std::span row = std::span(cells).subspan(first, types.size());
      for (std::size_t column = 0; column < row.size(); ++column) {
        if (types[column].is_value())
          row[column] = static_cast<std::int32_t>(
              dictionary.translate(sender, types[column], static_cast<Word>(row[column])));
      }
      seen.outcomes.add(row);
    }
    summary.observations.add(std::move(seen));
  }
}

}  // namespace heddle::cluster
