#pragma once

#include <optional>
#include <string>

#include "checker/result/result.hpp"
#include "checker/search/simulator.hpp"
#include "frontend/base/source.hpp"

namespace heddle {

/// Runs a lasso without reduction, and tells it. It gives nothing unless the lasso is a fair execution of
/// the simulator's model that fails the property, or leads to a state in which an atom ends in a fault.
/// Any lasso may be given, such as one that was saved before the model was changed.
[[nodiscard]] std::optional<Violation> replay_lasso(Simulator& simulator, const Source& source,
                                                    const Lasso& lasso);

/// The name of an `ltl` property; for one without, its text.
[[nodiscard]] std::string name_of(const ir::TemporalProperty& property, const Source& source);

/// "ltl `fed[2]`".
[[nodiscard]] std::string title_of(const Lasso& lasso, const ir::TemporalProperty& property);
/// "weak fairness", or "no fairness".
[[nodiscard]] std::string title_of(ir::Fairness fairness);

}  // namespace heddle
