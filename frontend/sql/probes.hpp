#pragma once

#include "frontend/ir/database.hpp"

// What PostgreSQL may work out for rows that the text does not need, where that can be an error.
namespace heddle::sql {

/// Fills the query's `probes`, `early_outputs`, `may_fail` and `registers`, and puts the conditions that may
/// fail last. `may_be_joined` says that it is the subquery of an EXISTS.
void plan_errors(Database& database, const Statement& statement, Query& query, bool may_be_joined);
/// Whether no probe goes on with a row of the source that does not meet this condition.
[[nodiscard]] bool guards_probes(const Query& query, Index source, const Expression& condition);

}  // namespace heddle::sql
