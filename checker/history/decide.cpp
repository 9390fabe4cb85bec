#include "checker/history/decide.hpp"

#include <algorithm>
#include <stdexcept>

#include "checker/history/cells.hpp"
#include "checker/history/container.hpp"
#include "checker/history/witness.hpp"
#include "frontend/base/text.hpp"

namespace heddle::history {

Decision decide(const History& history, const Watch& watch, bool want_witness) {
  Allowance unlimited(watch);
  const bool is_one_container =
      is_container(history.type) &&
      std::ranges::all_of(history.operations, [](const Operation& operation) { return operation.key == 0; });
  Decision decision = is_one_container ? decide_container(history, want_witness, unlimited)
                                       : decide_cells(history, want_witness, watch);
  std::ranges::sort(decision.core, {}, [&](Index i) { return std::pair(history.operations[i].call, i); });
  if (!want_witness) {
    decision.witness = {};
  } else if (decision.linearizable() && !is_legal(history, decision.witness)) {
    throw std::logic_error("the order found for the history is not legal");
  }
  return decision;
}

Bar bar_of(const History& history, const Operation& operation) {
  return {.who = operation.process == 0 ? "" : printable(history.symbols.label_text(operation.process)),
          .what = describe(history, operation),
          .line = operation.line,
          .call = operation.call,
          .ret = operation.pending() ? std::nullopt : std::optional(operation.ret)};
}

}  // namespace heddle::history
