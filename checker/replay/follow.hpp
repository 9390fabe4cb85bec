#pragma once

#include "checker/result/saved_result.hpp"
#include "frontend/base/source.hpp"
#include "frontend/ir/program.hpp"

namespace heddle {

/// The variant of a program that a saved schedule ran in. Throws `InputError` for an unknown form.
[[nodiscard]] ir::Program variant_for(ir::Program program, const SavedResult& saved);

/// Runs a saved schedule without reduction, in a model that may have been edited since. Whatever it makes
/// of the edit, what it runs is an execution of this model, so a violation that it reports is real.
[[nodiscard]] Replayed follow(const ir::Program& program, const Source& source, const SavedResult& saved,
                              Watch& watch);

}  // namespace heddle
