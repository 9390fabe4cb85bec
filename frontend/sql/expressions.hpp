#pragma once

#include <set>
#include <vector>

#include "frontend/ir/database.hpp"

// Questions about bound expressions, and the making of a few.
namespace heddle::sql {

[[nodiscard]] bool is_division(const Expression& expression);
[[nodiscard]] bool is_column(const Statement& statement, const Expression& expression);
/// Whether it needs no row, so that PostgreSQL's planner knows its value.
[[nodiscard]] bool is_constant(const Statement& statement, const Expression& expression);
/// Whether it is made of operators and the statement's arguments alone.
[[nodiscard]] bool is_fixed(const Statement& statement, const Expression& expression);
/// The registers that an expression reads, in its subqueries too.
void add_registers_of(const Database& database, const Expression& expression, std::set<Index>& registers);
/// What a query works out for the rows that pass its conditions.
[[nodiscard]] std::vector<Expression> results_of(const Query& query);

[[nodiscard]] Expression negation_of(Expression condition);
[[nodiscard]] Expression is_not_true(const Expression& condition);
/// The test under which an AND, an OR or a COALESCE goes on after this operand.
[[nodiscard]] Expression goes_on_after(Expression::Kind kind, const Expression& operand);

}  // namespace heddle::sql
