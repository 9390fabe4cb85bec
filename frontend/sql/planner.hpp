#pragma once

#include <vector>

#include "frontend/ir/database.hpp"

// What PostgreSQL's planner may do with a statement, where that can change what comes of it.
namespace heddle::sql {

/// Whether it depends on the statement's arguments alone.
[[nodiscard]] bool is_fixed(const Statement& statement, const Expression& expression);
/// Whether it may divide by zero, or overflow for some rows.
[[nodiscard]] bool may_fail(const Statement& statement, const Expression& expression);
/// Whether it needs nothing but the arguments and one row of the source.
[[nodiscard]] bool is_about(const Database& database, const Statement& statement, const Source& source,
                            const Expression& expression);

/// If one of a query's conditions may fail, puts them in PostgreSQL's order, and fills `Source::before_join`.
void order_conditions(Database& database, const Statement& statement, const Query& query);

/// For `Statement::folded`, once the statement is bound.
[[nodiscard]] std::vector<Expression> folded_divisions(const Database& database, const Statement& statement);

}  // namespace heddle::sql
