#pragma once

#include "checker/analysis/domain/run.hpp"
#include "checker/analysis/repair/section.hpp"

namespace heddle::synthesis {

/// Those of the sections in a run's program without which it might not fail. With fewer sections a run stays
/// possible, so most failures need none. But a thread may block or loop in one, and one may hide a state
/// from an `ltl` property.
[[nodiscard]] Sections premise_of(const Run& run, const Sections& sections);

}  // namespace heddle::synthesis
