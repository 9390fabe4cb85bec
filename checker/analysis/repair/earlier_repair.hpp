#pragma once

#include "checker/analysis/safety/check.hpp"
#include "frontend/ir/frontend.hpp"

namespace heddle {

/// Whether `other` is just what `fix` writes for the inquiry's model with some set of sections, line ends
/// aside. To replace such a file loses nothing that a person has written.
[[nodiscard]] bool is_repair_of(const Inquiry& inquiry, const CompileOptions& options, const Source& other);

}  // namespace heddle
