#pragma once

#include <optional>
#include <span>
#include <vector>

#include "frontend/sql/catalog.hpp"
#include "frontend/sql/tree.hpp"

namespace heddle::sql {

/// The positions in `from`, from the outermost loop to the innermost. Any order gives the same rows, but a
/// query counts as reading all that its loops look at. So each loop is, if possible, over a table that an
/// equation ties to a parameter or to the tables before it.
[[nodiscard]] std::vector<std::size_t> join_order(const Catalog& catalog,
                                                  std::span<const tree::TableName> from,
                                                  const std::optional<tree::Term>& where);

}  // namespace heddle::sql
