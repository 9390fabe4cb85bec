#pragma once

#include <string>

#include "checker/result/result.hpp"
#include "checker/story/narrator.hpp"

namespace heddle {

/// A commit that rests on a read which the abstraction does not allow.
void explain_stale_read(const Narrator& narrator, const Fault& fault, const std::string& who,
                        Violation& violation);

/// An action that breaks a condition of soundness.
void explain_unsound(const Narrator& narrator, const Fault& fault, const std::string& who,
                     Violation& violation);

}  // namespace heddle
