#include "checker/cluster/cluster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "checker/cluster/attempt.hpp"
#include "checker/cluster/message.hpp"
#include "checker/semantics/semantics.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/ir/print.hpp"

namespace heddle::cluster {
namespace {

/// How process 0 is about to search. The globals of its outcomes follow.
struct Order {
  por::Reductions reductions;
  std::size_t buffer_bound = 0;
  Thresholds thresholds;
  bool ends_once_partial = false;
};

/// A process that has failed before its search greets with an empty message.
void greet(const ir::Program& program, Network& network) {
  const std::string text = ir::to_text(program) + ir::to_text(program.semantics);
  Message own;
  put(own, hash(std::vector<Word>(text.begin(), text.end())));
  const std::vector<Message> all = network.gather(own);
  const auto other = std::ranges::find_if(all, [&](const Message& each) { return each != own; });
  if (other == all.end()) return;
  network.close();
  throw InputError(fmt::format("process {} {}; each needs the same flags and files, under the same path",
                               other - all.begin(),
                               other->empty() ? "could not read the model" : "has read another model"));
}

/// Searches what can follow the doubt. That is enough to find a thread that is stuck there.
Exploration look_into(const Ending::Trace& doubt, System& system, SearchOptions options) {
  options.start = &doubt.state;
  Exploration result = search_alone(system, options);
  if (!result.found || !result.found->transitions) return result;
  std::optional<std::vector<Transition>> whole = doubt.way;
  if (whole)
    whole->insert(whole->end(), result.found->transitions->begin(), result.found->transitions->end());
  result.found->transitions = std::move(whole);
  return result;
}

}  // namespace

Cluster::Cluster(const ir::Program& program, Network& network) : program_(program), network_(network) {
  if (!program.temporal_properties.empty())
    throw InputError(
        "several processes cannot check `ltl` properties; use `heddle`, or leave them out with `--property`");
  greet(program, network);
  is_searching_ = !leads();
}

// NOLINTNEXTLINE(bugprone-exception-escape): the message is empty
Cluster::~Cluster() {
  if (is_searching_) return;
  if (leads()) static_cast<void>(network_.gather({}));
  network_.close();
}

Exploration Cluster::search(System& system, const SearchOptions& options, const GraphQuestion* question) {
  if (&system.program != &program_ || is_searching_) return search_alone(system, options, question);
  const por::Observers& seen = system.setup.observers;
  const bool is_plain = question == nullptr && options.start == nullptr && options.max_states == UINT64_MAX &&
                        seen == por::Observers{.outcomes = seen.outcomes};
  if (is_plain) {
    Message order;
    put(order, Order{system.setup.reductions, system.setup.buffer_bound, options.thresholds,
                     options.ends_once_partial});
    put_all(order, system.setup.observers.outcomes);
    is_searching_ = true;
    static_cast<void>(network_.gather(order));
    Ending ending = search_together(system, options, network_);
    is_searching_ = false;
    if (!ending.doubt) return std::move(ending.exploration);
    if (Exploration beyond = look_into(*ending.doubt, system, options); beyond.found || beyond.stopped) {
      ending.exploration.found = std::move(beyond.found);
      ending.exploration.stopped = beyond.stopped;
      return std::move(ending.exploration);
    }
  }
  Exploration result = search_alone(system, options, question);
  result.was_left_to_one_process = true;
  return result;
}

void Cluster::follow(Watch& watch, std::size_t jobs) {
  for (Message message; !(message = network_.gather({}).front()).empty();) {
    Reader reader(message);
    const auto order = reader.one<Order>();
    System system = system_of(program_, {order.reductions, {reader.all<Index>()}, order.buffer_bound}, watch);
    static_cast<void>(search_together(
        system, {.jobs = jobs, .thresholds = order.thresholds, .ends_once_partial = order.ends_once_partial},
        network_));
  }
  is_searching_ = false;
}

}  // namespace heddle::cluster
