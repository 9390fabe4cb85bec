#pragma once

#include "checker/history/decision.hpp"
#include "checker/result/timeline.hpp"

namespace heddle::history {

/// Is the history linearizable? If not, gives the pattern and a small core, in the order of the calls. If so,
/// and if it is wanted, gives a witness that has been run on the sequential type. Throws as the watch does.
///
///     History history{.type = Type::Queue};
///     history.operations.push_back({.call = 1, .ret = 2, .value = 7, .action = Action::Remove});
///     const Decision decision = decide(history, watch);
[[nodiscard]] Decision decide(const History& history, const Watch& watch, bool want_witness = false);

/// An operation as a report shows it.
[[nodiscard]] Bar bar_of(const History& history, const Operation& operation);

}  // namespace heddle::history
