#pragma once

#include "checker/history/decision.hpp"

namespace heddle::history {

/// Looks for a short stretch before the stuck operation that fails whatever the object held at its beginning.
/// Only a whole prefix may be dropped, since deleting one write could make a legal history illegal. The
/// operations have one key, and are not those of a container.
[[nodiscard]] Indices failing_stretch(const History& history, Operations operations, Index stuck,
                                      const Watch& watch);

}  // namespace heddle::history
