#pragma once

#include <any>

#include "checker/machine/step.hpp"
#include "checker/semantics/approximation/symbols.hpp"

/// Steps on integers that are known only in part, by their parity and their range.
namespace heddle::approximation {

/// Asks for a step from a state in which these symbols stand for integers.
void request(StepDetail& detail, const Symbols& symbols);

/// The symbols at the end of a path. There are none unless they were requested.
[[nodiscard]] const Symbols& symbols_of(const PathDetail& path);

}  // namespace heddle::approximation
