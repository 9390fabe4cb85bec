#pragma once

#include <vector>

#include "checker/analysis/domain/run.hpp"
#include "checker/analysis/repair/section.hpp"

namespace heddle::synthesis {

/// The stretches of text inside which a run needs a context switch. Sections that cover none of them leave
/// the run possible, though its local steps may move.
[[nodiscard]] std::vector<Section> switches_of(const Run& run);

}  // namespace heddle::synthesis
