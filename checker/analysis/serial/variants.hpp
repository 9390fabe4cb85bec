#pragma once

#include <array>
#include <string>
#include <utility>

#include "frontend/ir/program.hpp"

/// Other ways to run the transactions of a program that is ready to run.
namespace heddle::variants {

/// The forms of transaction by name, from the strictest.
inline constexpr auto forms =
    std::to_array<std::pair<const char*, ir::Form>>({{"plain", ir::Form::Plain},
                                                     {"!WAR", ir::Form::NoWar},
                                                     {"snapshot", ir::Form::Snapshot},
                                                     {"read_committed", ir::Form::ReadCommitted}});

/// A commit that is not serializable is a violation.
[[nodiscard]] ir::Program serial(ir::Program program);
/// The abstract program.
[[nodiscard]] ir::Program abstract(ir::Program program);
/// Every transaction has this form. `!WAR` blocks and `release` stay as they are written. The `abstract`
/// lines, which are about the forms as written, are dropped.
[[nodiscard]] ir::Program at_form(ir::Program program, ir::Form form);
/// No property, assertion, race or leak ends a search.
[[nodiscard]] ir::Program without_properties(ir::Program program);

[[nodiscard]] bool has_instruction(const ir::Program& program, ir::Op op);

/// Throws `InputError` if the program has a Try, a Retry or a Rollback. `subject` is what cannot take them.
void refuse_undoing(const ir::Program& program, const std::string& subject);

}  // namespace heddle::variants
