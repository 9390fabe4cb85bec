#include "frontend/sql/planner.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <utility>

namespace heddle::sql {
namespace {

using Kind = Expression::Kind;

bool is_division(const Expression& expression) {
  return expression.kind == Kind::Operator &&
         (expression.op == ir::Op::Divide || expression.op == ir::Op::Remainder);
}

bool is_column(const Statement& statement, const Expression& expression) {
  return expression.kind == Kind::Register && expression.index() >= statement.arguments;
}

/// Whether it needs no row, so that the planner knows its value.
bool is_constant(const Statement& statement, const Expression& expression) {
  return !expression.has_part(
      [&](const Expression& part) { return part.is_subquery() || is_column(statement, part); });
}

/// What PostgreSQL charges for a row, in halves of an operator.
std::size_t cost_of(const Statement& statement, const Expression& expression) {
  constexpr std::size_t cost_of_join = 1'000'000;
  constexpr std::size_t shortest_hashed_list = 9;
  if (is_constant(statement, expression)) return 0;
  std::size_t cost = 0;
  for (const Expression& operand : expression.operands) cost += cost_of(statement, operand);
  const std::size_t count = expression.operands.size();
  if (expression.kind == Kind::Operator) return cost + (expression.op == ir::Op::Not ? 0 : 2);
  if (expression.kind == Kind::Between) return cost + cost_of(statement, expression.operands.front()) + 4;
  if (expression.kind == Kind::CaseOf) return cost + count - 2;
  if (expression.kind == Kind::InQuery) return cost + cost_of_join;
  if (expression.kind != Kind::In) return cost;
  const bool is_array =
      count > 2 && std::all_of(expression.operands.begin() + 1, expression.operands.end(),
                               [&](const Expression& each) { return is_constant(statement, each); });
  if (is_array) return cost + (count > shortest_hashed_list ? 4 : count - 1);
  return cost + (count - 2) * cost_of(statement, expression.operands.front()) + 2 * (count - 1);
}

/// PostgreSQL tests the two bounds of a BETWEEN as conditions of their own.
void split_ranges(std::vector<Expression>& conditions) {
  for (Expression& condition : std::exchange(conditions, {})) {
    if (condition.kind != Kind::Between) {
      conditions.push_back(std::move(condition));
      continue;
    }
    const std::vector<Expression>& parts = condition.operands;
    conditions.push_back({Kind::Operator, null, ir::Op::GreaterEqual, {parts[0], parts[1]}});
    conditions.push_back({Kind::Operator, null, ir::Op::LessEqual, {parts[0], parts[2]}});
  }
}

/// The cheapest come first. Among equals, an equation comes last, and otherwise the text decides.
void sort_by_cost(const Statement& statement, std::vector<Expression>& conditions) {
  split_ranges(conditions);
  std::ranges::stable_sort(conditions, {}, [&](const Expression& condition) {
    const bool equates =
        condition.is_equation() || (condition.kind == Kind::In && condition.operands.size() == 2);
    return std::pair(cost_of(statement, condition), equates);
  });
}

/// By register, the value that the query's equations give a column, also by way of other columns.
std::map<Index, Expression> equated_columns(const Database& database, const Statement& statement,
                                            const Query& query) {
  std::map<Index, Expression> known;
  const auto learn = [&](const Expression& column, const Expression& other) {
    if (!is_column(statement, column)) return;
    if (is_fixed(statement, other)) {
      known.emplace(column.index(), other);
    } else if (is_column(statement, other) && known.contains(other.index())) {
      known.emplace(column.index(), known.at(other.index()));
    }
  };
  for (std::size_t before = SIZE_MAX; std::exchange(before, known.size()) != known.size();) {
    for (const Index source : query.sources) {
      for (const Expression& condition : database.sources[source].filter) {
        if (!condition.is_equation()) continue;
        learn(condition.operands.front(), condition.operands.back());
        learn(condition.operands.back(), condition.operands.front());
      }
    }
  }
  return known;
}

void add_folded(const Statement& statement, const Expression& expression, std::vector<Expression>& folded);

/// As of an AND: one that is constant may make the planner drop those after it.
void add_folded_in_turn(const Statement& statement, std::span<const Expression> operands,
                        std::vector<Expression>& folded) {
  for (const Expression& operand : operands) {
    add_folded(statement, operand, folded);
    if (is_constant(statement, operand)) return;
  }
}

void add_folded(const Statement& statement, const Expression& expression, std::vector<Expression>& folded) {
  const std::vector<Expression>& operands = expression.operands;
  if (is_constant(statement, expression)) {
    if (expression.has_part(is_division)) folded.push_back(expression);
  } else if (expression.kind == Kind::And || expression.kind == Kind::Or ||
             expression.kind == Kind::Coalesce) {
    add_folded_in_turn(statement, operands, folded);
  } else {
    for (std::size_t i = 0; i < operands.size(); ++i) {
      add_folded(statement, operands[i], folded);
      const bool picks_arm =
          expression.kind == Kind::Case ? i % 2 == 0 : expression.kind == Kind::CaseOf && i == 0;
      if (picks_arm && is_constant(statement, operands[i])) return;
    }
  }
}

}  // namespace

bool is_fixed(const Statement& statement, const Expression& expression) {
  return !expression.has_part(
      [&](const Expression& part) { return part.kind > Kind::Operator || is_column(statement, part); });
}

bool may_fail(const Statement& statement, const Expression& expression) {
  return expression.has_part([&](const Expression& part) {
    if (part.kind != Kind::Operator || part.op == ir::Op::Not || part.op >= ir::Op::Equal) return false;
    const Expression& last = part.operands.back();
    return is_division(part) ? last.kind != Kind::Constant || last.value <= 0 : !is_constant(statement, part);
  });
}

bool is_about(const Database& database, const Statement& statement, const Source& source,
              const Expression& expression) {
  const std::size_t width = database.tables[source.table].columns.size();
  return !expression.has_part([&](const Expression& part) {
    return part.is_subquery() || (is_column(statement, part) && part.index() - source.first >= width);
  });
}

void order_conditions(Database& database, const Statement& statement, const Query& query) {
  const auto is_risky = [&](const Expression& condition) { return may_fail(statement, condition); };
  for (const Index index : query.sources) {
    Source& source = database.sources[index];
    if (std::ranges::none_of(source.filter, is_risky)) continue;
    sort_by_cost(statement, source.filter);
    if (index == query.sources.front()) continue;

    const auto is_own = [&](const Expression& each) { return is_about(database, statement, source, each); };
    std::vector<Expression> own;
    std::ranges::copy_if(source.filter, std::back_inserter(own), is_own);
    if (std::ranges::none_of(own, is_risky)) continue;
    for (const auto& [column, value] : equated_columns(database, statement, query)) {
      Expression equation{Kind::Operator, null, ir::Op::Equal, {{Kind::Register, column}, value}};
      if (is_own(equation)) own.push_back(std::move(equation));
    }
    sort_by_cost(statement, own);
    source.before_join = std::move(own);
  }
}

std::vector<Expression> folded_divisions(const Database& database, const Statement& statement) {
  std::vector<Expression> folded;
  const auto add = [&](const Expression& each) { add_folded(statement, each, folded); };
  for (const Assignment& assignment : statement.assignments) add(assignment.value);
  std::ranges::for_each(statement.returning, add);
  if (statement.query == no_index) return folded;
  const Query& query = database.queries[statement.query];
  std::ranges::for_each(query.outputs, add);
  for (const Aggregate& aggregate : query.aggregates) add(aggregate.argument);
  std::vector<Expression> conditions;
  for (const Index source : query.sources)
    std::ranges::copy(database.sources[source].filter, std::back_inserter(conditions));
  add_folded_in_turn(statement, conditions, folded);
  return folded;
}

}  // namespace heddle::sql
