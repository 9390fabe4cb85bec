#pragma once

#include <vector>

#include "frontend/ir/database.hpp"

namespace heddle::sql {

/// For `Statement::folded`, once the statement is bound.
[[nodiscard]] std::vector<Expression> folded_divisions(const Database& database, const Statement& statement);

}  // namespace heddle::sql
