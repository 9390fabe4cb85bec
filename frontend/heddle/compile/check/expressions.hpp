#pragma once

#include <string_view>

#include "frontend/heddle/compile/check/context.hpp"

namespace heddle::compiler {

/// Checks any expression, also one that is no value, and records its meaning.
const Meaning& check_any(Context& context, const syntax::Expr& expr);
/// Checks an expression that must be a value.
Type check_value(Context& context, const syntax::Expr& expr);
/// Checks a value that must fit `wanted`. `role` is what a message calls it: "a condition".
void check_as(Context& context, const syntax::Expr& expr, Type wanted, std::string_view role);
/// As `check_as`, for an expression already found to be of type `found`.
void require_fit(Context& context, const syntax::Expr& expr, Type found, Type wanted, std::string_view role);
/// Checks a condition that must be pure. `subject` is what a message calls it.
void check_pure_condition(Context& context, const syntax::Expr& expr, std::string_view subject);
/// Checks the left side of an assignment, or the operand of `++`.
Type check_target(Context& context, const syntax::Expr& expr);
/// Checks an expression that must name one mutex, semaphore or condition. `user` is the word that needs it.
void check_synchroniser(Context& context, const syntax::Expr& expr, Type wanted, std::string_view user);
/// Checks an object that `user` takes as a monitor.
void check_monitor(Context& context, const syntax::Expr& expr, std::string_view user);
/// Checks an expression whose value is dropped.
void check_discarded(Context& context, const syntax::Expr& expr);
/// The field of a struct with this name. Reports if there is none, and gives `no_index`.
Index require_field(Context& context, Index shape, const syntax::Identifier& field);

}  // namespace heddle::compiler
