#pragma once

#include <string>

#include "frontend/ir/program.hpp"

namespace heddle::ir {

/// The first rule of the IR that a program breaks, and where; empty if there is none. The machine trusts
/// these rules, so a breach is a fault in a front end or a pass, never in the model.
[[nodiscard]] std::string flaw_in(const Program& program);

/// Throws `std::logic_error` if there is a flaw. It does nothing where assertions are off.
void assert_well_formed(const Program& program);

}  // namespace heddle::ir
