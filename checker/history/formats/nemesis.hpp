#pragma once

#include "checker/history/formats/events.hpp"

namespace heddle::history {

/// What the processes that are no clients did. A disturbance lasts from an operation such as `start` or
/// `kill` to the one that undoes it. Any other operation lasts from its first event to its second.
[[nodiscard]] std::vector<Disturbance> find_disturbances(std::span<const Event> events,
                                                         const Symbols& symbols);

}  // namespace heddle::history
