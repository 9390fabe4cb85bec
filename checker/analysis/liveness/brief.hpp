#pragma once

#include "checker/analysis/liveness/lasso.hpp"

namespace heddle::liveness {

/// Tells a lasso on which `formula` fails, or a variant of it whose story is shorter.
[[nodiscard]] Violation tell_briefly(Simulator& simulator, const Source& source, const ir::Formula& formula,
                                     const Lasso& lasso);

}  // namespace heddle::liveness
