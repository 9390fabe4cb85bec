#pragma once

#include "frontend/ir/frontend.hpp"

namespace heddle {

/// The language of a model. This is the one place that knows them all.
[[nodiscard]] const Frontend& frontend_for(const Source& source);

/// A program that is ready to run. Throws `InputError` if the text is no valid model.
[[nodiscard]] ir::Program compile(const Source& source, const CompileOptions& options);

}  // namespace heddle
