#include "frontend/sql/folding.hpp"

#include <set>
#include <span>
#include <utility>

#include "frontend/sql/expressions.hpp"

namespace heddle::sql {
namespace {

using Kind = Expression::Kind;

/// Makes a test that works out the divisions of constants. The planner drops what a constant before it has
/// made needless, and so does the test.
class Folder {
 public:
  Folder(const Database& database, const Statement& statement) : database_(database), statement_(statement) {}

  /// Adds to the operands of an AND. Each is true unless those after it are to be dropped.
  void add(const Expression& expression, std::vector<Expression>& tests) {
    const std::size_t before = divisions_;
    std::vector<Expression> inner;
    if (is_constant(statement_, expression)) {
      inner.push_back(expression);
      divisions_ += expression.has_part(is_division) ? 1 : 0;
    } else if (expression.kind == Kind::Case || expression.kind == Kind::CaseOf) {
      add_arms(expression, inner);
    } else {
      if (expression.is_subquery() && seen_.insert(expression.index()).second)
        add(database_.queries[expression.index()], inner);
      const bool may_stop =
          expression.kind == Kind::And || expression.kind == Kind::Or || expression.kind == Kind::Coalesce;
      for (const Expression& operand : expression.operands) {
        add(operand, inner);
        if (may_stop && is_constant(statement_, operand))
          inner.push_back(goes_on_after(expression.kind, operand));
      }
    }
    if (divisions_ != before) tests.push_back(true_after(std::move(inner)));
  }

  void add(const Query& query, std::vector<Expression>& tests) {
    for (const Expression& result : results_of(query)) add(result, tests);
    for (const Expression& clause : query.clauses) add(clause, tests);
  }

 private:
  static Expression true_after(std::vector<Expression> tests) {
    Expression either{.kind = Kind::Or, .operands = {{.kind = Kind::And}, {.value = 1}}};
    either.operands.front().operands = std::move(tests);
    return either;
  }

  void add_arms(const Expression& choice, std::vector<Expression>& tests) {
    std::span<const Expression> rest = choice.operands;
    if (choice.kind == Kind::CaseOf) {
      add(rest.front(), tests);
      rest = rest.subspan(1);
    }
    for (; rest.size() > 1; rest = rest.subspan(2)) {
      add(rest[0], tests);
      const Expression& subject = choice.operands.front();
      if (!is_constant(statement_, rest[0]) ||
          (choice.kind == Kind::CaseOf && !is_constant(statement_, subject))) {
        add(rest[1], tests);
        continue;
      }
      const Expression is_passed = is_not_true(
          choice.kind == Kind::Case ? rest[0]
                                    : Expression{Kind::Operator, null, ir::Op::Equal, {subject, rest[0]}});
      std::vector<Expression> arm{negation_of(is_passed)};
      add(rest[1], arm);
      tests.push_back(true_after(std::move(arm)));
      tests.push_back(is_passed);
    }
    add(rest.front(), tests);
  }

  const Database& database_;
  const Statement& statement_;
  std::size_t divisions_ = 0;
  std::set<Index> seen_;  ///< Queries.
};

}  // namespace

std::vector<Expression> folded_divisions(const Database& database, const Statement& statement) {
  Folder folder(database, statement);
  std::vector<Expression> tests;
  for (const Assignment& assignment : statement.assignments) folder.add(assignment.value, tests);
  for (const Expression& each : statement.returning) folder.add(each, tests);
  folder.add(statement.condition, tests);
  if (statement.query != no_index) folder.add(database.queries[statement.query], tests);
  return tests;
}

}  // namespace heddle::sql
