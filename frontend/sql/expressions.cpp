#include "frontend/sql/expressions.hpp"

#include <utility>

namespace heddle::sql {
namespace {

using Kind = Expression::Kind;

}  // namespace

bool is_division(const Expression& expression) {
  return expression.kind == Kind::Operator &&
         (expression.op == ir::Op::Divide || expression.op == ir::Op::Remainder);
}

bool is_column(const Statement& statement, const Expression& expression) {
  return expression.kind == Kind::Register && expression.index() >= statement.arguments;
}

bool is_constant(const Statement& statement, const Expression& expression) {
  return !expression.has_part(
      [&](const Expression& part) { return part.is_subquery() || is_column(statement, part); });
}

Expression negation_of(Expression condition) {
  return {Kind::Operator, null, ir::Op::Not, {std::move(condition)}};
}

Expression is_not_true(const Expression& condition) {
  return negation_of({.kind = Kind::Coalesce, .operands = {condition, {.value = 0}}});
}

Expression goes_on_after(Kind kind, const Expression& operand) {
  if (kind == Kind::Coalesce) return {.kind = Kind::IsNull, .operands = {operand}};
  return is_not_true(kind == Kind::Or ? operand : negation_of(operand));
}

std::vector<Expression> results_of(const Query& query) {
  std::vector<Expression> results = query.outputs;
  for (const Aggregate& aggregate : query.aggregates) results.push_back(aggregate.argument);
  for (const SortKey& key : query.order) results.push_back(key.value);
  return results;
}

bool is_fixed(const Statement& statement, const Expression& expression) {
  return !expression.has_part(
      [&](const Expression& part) { return part.kind > Kind::Operator || is_column(statement, part); });
}

void add_registers_of(const Database& database, const Expression& expression, std::set<Index>& registers) {
  if (expression.kind == Kind::Register) registers.insert(expression.index());
  for (const Expression& operand : expression.operands) add_registers_of(database, operand, registers);
  if (expression.is_subquery())
    std::ranges::copy(database.queries[expression.index()].registers,
                      std::inserter(registers, registers.end()));
}

}  // namespace heddle::sql
