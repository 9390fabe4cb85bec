#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/ir/program.hpp"

/// The tables of a model, and its SQL with every name resolved.
namespace heddle::sql {

using ir::Index;
using ir::no_index;

/// A 32-bit value as the machine has it, or one of the three below.
using Value = std::int64_t;
inline constexpr Value null = std::numeric_limits<Value>::max();  ///< It sorts last.
inline constexpr Value null_first = -null;                        ///< Only in a sort key.
inline constexpr Value next_serial = null - 1;                    ///< Only in a row that is to be inserted.

enum class Level : std::uint8_t { ReadCommitted, RepeatableRead, Serializable };
inline constexpr std::array<std::string_view, 3> level_names{"read_committed", "repeatable_read",
                                                             "serializable"};

/// What a `catch` can get.
enum class Error : std::uint8_t {
  None,
  SerializationFailure,
  DeadlockDetected,
  UniqueViolation,
  CheckViolation,
  NotNullViolation,
  LockNotAvailable,
};
/// The model's enum `SqlError`, which has no `None`.
inline constexpr std::array<std::string_view, 6> error_names{"SERIALIZATION_FAILURE", "DEADLOCK_DETECTED",
                                                             "UNIQUE_VIOLATION",      "CHECK_VIOLATION",
                                                             "NOT_NULL_VIOLATION",    "LOCK_NOT_AVAILABLE"};

/// PostgreSQL's type for a number. A value still has 32 bits here, so a wider one is past a limit.
enum class Width : std::uint8_t { Integer, Bigint, Numeric };

/// A statement keeps its arguments, and the rows that it is looking at, in numbered *registers*.
struct Expression {
  enum class Kind : std::uint8_t {
    Constant,  ///< `value`
    Register,  ///< The one with the number `value`.
    Operator,  ///< `op`, which is NULL if an operand is.
    And,
    Or,
    IsNull,
    Between,
    In,  ///< The first operand, among the others.
    Coalesce,
    Case,    ///< Pairs of a condition and a result, and then the ELSE.
    CaseOf,  ///< A subject, pairs of a value and a result, and then the ELSE.
    // `value` is the number of a query.
    Scalar,
    Exists,
    InQuery,
  };

  Kind kind = Kind::Constant;
  Value value = null;
  ir::Op op = ir::Op::Move;
  std::vector<Expression> operands;
  Width width = Width::Integer;

  [[nodiscard]] bool is_subquery() const { return kind >= Kind::Scalar; }
  /// PostgreSQL may plan such a condition as a join: IN or EXISTS as a semi-join, and NOT EXISTS as an
  /// anti-join.
  [[nodiscard]] bool is_semi_join() const { return kind == Kind::InQuery || kind == Kind::Exists; }
  [[nodiscard]] bool is_anti_join() const {
    return kind == Kind::Operator && op == ir::Op::Not && operands.front().kind == Kind::Exists;
  }
  [[nodiscard]] bool is_equation() const { return kind == Kind::Operator && op == ir::Op::Equal; }
  [[nodiscard]] Index index() const { return static_cast<Index>(value); }

  bool operator==(const Expression&) const = default;

  /// Whether it, or an operand at any depth, passes a test. The insides of a subquery are no operands.
  template <class Test>
  [[nodiscard]] bool has_part(const Test& test) const {
    return test(*this) ||
           std::ranges::any_of(operands, [&](const Expression& each) { return each.has_part(test); });
  }
};

struct Column {
  std::string name;
  ir::Type type;
  Value initial = null;
  Index sequence = no_index;  ///< Of a `serial` column.
  bool is_required = false;
  Width width = Width::Integer;
};

struct UniqueKey {
  Index table = 0;
  std::vector<Index> columns;
};

struct Table {
  std::string name;
  std::vector<Column> columns;
  std::vector<Expression> checks;  ///< Their registers are the columns.
  std::vector<Index> keys;         ///< Into `Database::keys`.
  Index primary_key = no_index;    ///< Likewise.
  /// The first column of the primary key, unless some statement changes it. Rows that differ in it have
  /// nothing to do with each other.
  Index fixed_column = no_index;
  bool gains_keys = false;  ///< A thread can give a row a key, so others may have to wait for one.
};

/// One table in the FROM of a query. With values for `inputs` and `lists`, it is a predicate on rows.
struct Source {
  Index table = 0;
  Index query = 0;
  Index first = 0;  ///< The register of its first column.
  /// The conditions that can be tested once it has a row, but for those with a correlated subquery.
  std::vector<Expression> filter;
  std::vector<Index> inputs;   ///< The registers of others that `filter` and the query's `order` read.
  std::vector<Index> lists;    ///< The positions in `Statement::prelude` that they read.
  std::vector<Index> tested;   ///< Its own columns that `filter` reads, sorted.
  std::vector<Index> joining;  ///< Its own columns that a semi-join or an anti-join of its query reads.
  bool is_locked = false;
};

struct SortKey {
  Expression value;
  bool descends = false;
  bool has_nulls_first = false;
};

struct Aggregate {
  enum class Kind : std::uint8_t { Count, Sum, Min, Max };

  Kind kind = Kind::Count;
  Expression argument;
  Index result = 0;  ///< A register.
};

/// Some plans run the subquery of an IN again for each outer row. One that locks may then give
/// other rows: it passes over those that the statement has written, and may find a skipped one free.
struct Rescan {
  Index outer = 0;  ///< A source.
  /// The left side of the IN, and those other conditions of `outer` that need no other table.
  Expression subject;
  std::vector<Expression> filter;
  bool meets_writes = false;  ///< The statement writes the outer rows, and the subquery locks in their table.
};

/// Something that a plan may work out although the text does not need it. Only an error comes of it.
struct Probe {
  /// What follows is run for each row of the source. Without one, it is run if the test holds.
  struct Step {
    Index source = no_index;
    Expression test;
  };

  std::vector<Step> steps;
  bool needs_outer_row = false;  ///< Of the query around an EXISTS.
};

/// A SELECT, or the part of an UPDATE or DELETE that finds the rows.
struct Query {
  enum class Lock : std::uint8_t { None, Share, Update };
  enum class Wait : std::uint8_t { Waits, Refuses, Skips };

  Index statement = 0;
  std::vector<Index> sources;       ///< Their registers lie side by side.
  std::vector<Expression> late;     ///< The conditions that are in no filter.
  std::vector<Expression> clauses;  ///< Each ON, and the WHERE, as written.
  std::vector<Aggregate> aggregates;
  std::vector<Expression> outputs;
  std::vector<SortKey> order;  ///< With a lone `min` or `max`, that which puts its row first.
  Expression limit;            ///< NULL is none.
  /// Rows past the limit, or past that of a lone `min` or `max`, count as unread.
  bool stops_early = false;
  Lock lock = Lock::None;
  Wait wait = Wait::Waits;
  Index position = no_index;  ///< In `Statement::prelude`.
  std::optional<Rescan> rescan;
  std::vector<Probe> probes;
  std::vector<Expression>
      early_outputs;  ///< Those that may fail on a row that is then sorted out or skipped.
  bool may_fail = false;
  Index first_register = 0;      ///< Those from here on are its own, and its subqueries'.
  std::vector<Index> registers;  ///< The others that it reads.
};

/// SQL as it was written. The value of a parameter goes after each piece but the last.
struct Text {
  struct Parameter {
    Expression value;  ///< A constant, or the register of an argument.
    ir::Type type;
  };

  std::vector<std::string> pieces;
  std::vector<Parameter> parameters;
};

/// What a statement may do to a table.
struct Use {
  enum class Mode : std::uint8_t { Reads, Locks, Writes };

  Index table = 0;
  Mode mode = Mode::Reads;
  /// If there are any, it concerns only rows with one of these in the first column of the primary key. They
  /// depend on the arguments alone.
  std::vector<Expression> pins;
};

struct Assignment {
  Index column = 0;
  Expression value;
};

struct Statement {
  enum class Kind : std::uint8_t { Select, Insert, Update, Delete };
  enum class OnConflict : std::uint8_t { Fails, DoesNothing, Updates };
  enum class Gives : std::uint8_t { Nothing, Count, OneValue, ValueOrDefault, Rows };

  struct Output {
    std::string name;
    ir::Type type;
  };

  Kind kind = Kind::Select;
  Gives gives = Gives::Nothing;
  Text text;
  Index arguments = 0;  ///< They are the first registers.
  Index registers = 0;
  /// The uncorrelated subqueries, which run first and in this order.
  std::vector<Index> prelude;
  /// The divisions that PostgreSQL works out as it plans, and so even if no row needs them.
  std::vector<Expression> folded;
  /// It may need its snapshot after its first action, for more than the rows that it has found by then.
  bool reads_late = false;
  Index query = no_index;  ///< An INSERT with VALUES has none.

  // Of a statement that writes.
  Index table = no_index;
  Index target = 0;  ///< The first register of the row that it changes or returns.
  std::vector<Assignment> assignments;
  std::vector<Expression> returning;

  // Of an INSERT.
  /// Whole rows. With a query there is one, which finds each result in the registers from `selected` on.
  std::vector<std::vector<Expression>> values;
  Index selected = 0;
  Index excluded = 0;  ///< The first register of the row that met a conflict.
  OnConflict on_conflict = OnConflict::Fails;
  std::vector<Index> arbiters;       ///< The keys that ON CONFLICT is about.
  Expression condition{.value = 1};  ///< Of DO UPDATE.

  std::vector<Output> outputs;
  std::vector<Use> uses;

  [[nodiscard]] bool locks() const {
    for (const Use& use : uses) {
      if (use.mode != Use::Mode::Reads) return true;
    }
    return false;
  }
};

struct Database {
  std::vector<Table> tables;
  std::vector<UniqueKey> keys;
  Index sequences = 0;
  std::vector<Text> definitions;  ///< Each CREATE TABLE.
  std::vector<Source> sources;
  std::vector<Query> queries;
  std::vector<Statement> statements;
};

}  // namespace heddle::sql
