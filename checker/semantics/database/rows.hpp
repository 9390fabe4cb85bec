#pragma once

#include <algorithm>
#include <compare>
#include <exception>
#include <tuple>
#include <vector>

#include "checker/semantics/database/small_list.hpp"
#include "checker/store/word.hpp"
#include "frontend/ir/database.hpp"

/// Tables and transactions as PostgreSQL runs them. docs/internals/databases.md gives the reasons.
namespace heddle::database {

using ir::Index;
using sql::Value;

/// Every table has a column, so an empty row stands for none.
using Row = SmallList<Value, 4>;
using WordList = SmallList<Word, 6>;

/// The position of a committed row among all of them. A commit renumbers whatever holds one.
using RowId = Word;
/// The row has been deleted, or is not yet committed.
inline constexpr RowId no_row = ~RowId{0};
/// With this bit, it is the position of a row in `Session::writes` that its transaction has inserted.
inline constexpr RowId own_row = RowId{1} << 31U;

// Each of the types that a state holds lists its `fields`, for archive.hpp.

struct TableRow {
  Index table = 0;
  Row values;

  static auto fields(auto& self) { return std::tie(self.table, self.values); }
  friend auto operator<=>(const TableRow&, const TableRow&) = default;
};

/// The committed rows, sorted.
using Rows = std::vector<TableRow>;

/// Values for the columns of one of `sql::Database::keys`. None is NULL.
struct Key {
  Index key = 0;
  Row values;

  static auto fields(auto& self) { return std::tie(self.key, self.values); }
  friend auto operator<=>(const Key&, const Key&) = default;
};

struct RowChange {
  Index table = 0;
  Row before;
  Row after;

  static auto fields(auto& self) { return std::tie(self.table, self.before, self.after); }
  friend auto operator<=>(const RowChange&, const RowChange&) = default;
};

/// A predicate on rows, on which a transaction's results rest.
struct Read {
  enum class Kind : std::uint8_t {
    Scan,     ///< The filter of the source `subject`, with `values` for its inputs.
    OneRow,   ///< The row of the table `subject` that has these `values`.
    KeyTest,  ///< Whether any row has these `values` in the key `subject`.
  };

  Kind kind = Kind::Scan;
  Index subject = 0;
  Row values;
  std::vector<Row> lists;
  Row bound;  ///< If there is one, a scan has read only the rows that sort before it.

  static auto fields(auto& self) {
    return std::tie(self.kind, self.subject, self.values, self.lists, self.bound);
  }
  friend auto operator<=>(const Read&, const Read&) = default;
};

/// A row that a query gives. Those with the same `order` may come in any order.
struct ResultRow {
  Row order;
  Row values;

  static auto fields(auto& self) { return std::tie(self.order, self.values); }
  friend auto operator<=>(const ResultRow&, const ResultRow&) = default;
};

/// What a query has found: a row of each of its tables. Or a row that is to be inserted.
struct Candidate {
  Row order;
  Row values;
  WordList rows;

  static auto fields(auto& self) { return std::tie(self.order, self.values, self.rows); }
  friend auto operator<=>(const Candidate&, const Candidate&) = default;
};

/// The `a` of a fault that is an objection of this feature.
enum class Problem : Word {
  Uncaught,  ///< The `sql::Error` b. For the others, b says whether a probe has met them.
  DivisionByZero,
  Overflow,
  NegativeLimit,
  SeveralInSubquery,
  ChangedTwice,
  NoRow,
  SeveralRows,
  NullResult,
  OpenOrder,  ///< Of a property, whose value may depend on the order of rows.
  NoTransaction,
  Cycle,
};

/// Ends an action in a violation.
struct Objection : std::exception {
  explicit Objection(Problem what, sql::Error which = sql::Error::None) : problem(what), error(which) {}

  Problem problem;
  sql::Error error;
  bool is_of_probe = false;
};

// Sets are sorted lists.

template <class Set>
[[nodiscard]] bool has(const Set& set, const typename Set::value_type& item) {
  return std::binary_search(set.begin(), set.end(), item);
}

/// False if it was there.
template <class Set>
bool include(Set& set, const typename Set::value_type& item) {
  const auto at = std::lower_bound(set.begin(), set.end(), item);
  if (at != set.end() && *at == item) return false;
  set.insert(at, item);
  return true;
}

template <class Set>
void unite(Set& set, const Set& more) {
  for (const auto& item : more) include(set, item);
}

/// Makes a set of a list.
template <class List>
void settle(List& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

/// Its `values` are empty if the row has a NULL there, and so has no such key.
[[nodiscard]] inline Key key_of(const sql::Database& schema, Index key, const Row& row) {
  Key result{key};
  for (const Index column : schema.keys[key].columns) {
    if (row[column] == sql::null) return {key};
    result.values.push_back(row[column]);
  }
  return result;
}

[[nodiscard]] inline bool has_key(const sql::Database& schema, const Row& row, Index key, const Row& values) {
  return !row.empty() &&
         std::ranges::equal(schema.keys[key].columns, values, {}, [&](Index at) { return row[at]; });
}

}  // namespace heddle::database
