#pragma once

#include "checker/analysis/domain/run.hpp"
#include "checker/analysis/repair/section.hpp"

namespace heddle::synthesis {

/// The sections of a run's program that may be the cause of its violation. Dropping a section leaves every
/// run possible, so most violations have none. But a thread may block or loop inside a section, and a section
/// may hide a state from an `ltl` property.
[[nodiscard]] Sections premise_of(const Run& run, const Sections& sections);

}  // namespace heddle::synthesis
