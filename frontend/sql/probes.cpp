#include "frontend/sql/probes.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>
#include <span>
#include <utility>

#include "frontend/sql/expressions.hpp"

namespace heddle::sql {
namespace {

using Kind = Expression::Kind;

bool is_negation(const Expression& expression) {
  return expression.kind == Kind::Operator && expression.op == ir::Op::Not;
}

std::vector<Expression> bounds_of(const Expression& range) {
  const std::vector<Expression>& parts = range.operands;
  return {{Kind::Operator, null, ir::Op::GreaterEqual, {parts[0], parts[1]}},
          {Kind::Operator, null, ir::Op::LessEqual, {parts[0], parts[2]}}};
}

std::vector<Expression> conditions_of(const Database& database, const Query& query) {
  std::vector<Expression> conditions;
  for (const Index source : query.sources)
    std::ranges::copy(database.sources[source].filter, std::back_inserter(conditions));
  std::ranges::copy(query.late, std::back_inserter(conditions));
  return conditions;
}

/// Equal subqueries have different numbers, so those are not compared.
bool may_be_equal(const Expression& one, const Expression& other) {
  return one.kind == other.kind && one.op == other.op && (one.is_subquery() || one.value == other.value) &&
         std::ranges::equal(one.operands, other.operands, may_be_equal);
}

/// Finds the parts of a query's conditions that may fail, and the tests that come before each in every plan.
class ProbeFinder {
 public:
  ProbeFinder(const Database& database, const Statement& statement, const Query& query, bool may_be_joined)
      : database_(database), statement_(statement), query_(query), may_be_joined_(may_be_joined) {}

  /// Whether it may divide by zero, overflow for some rows, or get several rows from a subquery.
  [[nodiscard]] bool may_fail(const Expression& expression) const {
    return expression.has_part([&](const Expression& part) {
      if (part.is_subquery()) return subquery_may_fail(part);
      if (part.kind != Kind::Operator || part.op == ir::Op::Not || part.op >= ir::Op::Equal) return false;
      const Expression& last = part.operands.back();
      return is_division(part) ? last.kind != Kind::Constant || last.value <= 0
                               : !is_constant(statement_, part);
    });
  }

  [[nodiscard]] bool has_subquery(const Expression& expression) const {
    return expression.has_part([&](const Expression& part) { return is_run_anew(part); });
  }

  std::vector<Probe> find() {
    const std::vector<Expression> conditions = conditions_of(database_, query_);
    if (std::ranges::none_of(conditions, [&](const Expression& each) { return may_fail(each); })) return {};
    for (const Expression& condition : conditions) {
      for (Expression& each :
           condition.kind == Kind::Between ? bounds_of(condition) : std::vector{condition}) {
        if (guards_.size() < most_guards && !may_fail(each) && !has_subquery(each))
          guards_.push_back(std::move(each));
      }
    }
    add_implied_equations();
    for (const Expression& condition : conditions) {
      hazards_.clear();
      find_hazards(condition, false, {});
      for (const Hazard& hazard : hazards_) add_probes(hazard);
      if (condition.is_anti_join()) add_probes_of_partner(condition.operands.front());
      if (condition.kind == Kind::Exists) add_probes_of_partner(condition);
    }
    return std::move(probes_);
  }

 private:
  /// A bit for each of the query's tables, and one for those of outer queries.
  using Reach = unsigned;
  static constexpr Reach outer = 1U << 31U;

  /// An operand that comes earlier in an AND or an OR.
  struct Sibling {
    Expression test;
    Expression operand;
    bool may_move = false;  ///< The planner may sort them by cost.
  };
  /// A part of a condition that may fail, and has no AND or OR at its top.
  struct Hazard {
    Expression test;
    std::vector<Sibling> siblings;
  };

  [[nodiscard]] bool is_run_anew(const Expression& part) const {
    return part.is_subquery() && database_.queries[part.index()].position == no_index;
  }

  [[nodiscard]] bool subquery_may_fail(const Expression& subquery) const {
    const Query& inner = database_.queries[subquery.index()];
    return (subquery.kind == Kind::Scalar && inner.aggregates.empty() &&
            inner.limit != Expression{.value = 1}) ||
           (is_run_anew(subquery) && inner.may_fail);
  }

  [[nodiscard]] Reach reach_of(const Expression& expression) const {
    std::set<Index> registers;
    add_registers_of(database_, expression, registers);
    Reach reach = 0;
    for (std::size_t i = 0; i < query_.sources.size(); ++i) {
      const Source& source = database_.sources[query_.sources[i]];
      const auto end = static_cast<Index>(source.first + database_.tables[source.table].columns.size());
      if (registers.lower_bound(source.first) != registers.lower_bound(end)) reach |= 1U << i;
      if (i == 0 && may_be_joined_ &&
          registers.lower_bound(statement_.arguments) != registers.lower_bound(source.first))
        reach |= outer;
    }
    return reach;
  }

  /// The most that PostgreSQL charges for a row, in halves of an operator.
  [[nodiscard]] std::size_t cost_of(const Expression& expression) const {
    constexpr std::size_t unknown = 1'000'000;
    if (is_constant(statement_, expression)) return 0;
    std::size_t cost = 0;
    for (const Expression& operand : expression.operands) cost += cost_of(operand);
    const std::span<const Expression> operands = expression.operands;
    const std::size_t casts = expression.width == Width::Integer ? 0 : 2 * operands.size();
    switch (expression.kind) {
      case Kind::Operator: return cost + (is_negation(expression) ? 0 : 2);
      case Kind::Between: return 2 * cost + 4;
      case Kind::CaseOf: return cost + casts + operands.size();
      case Kind::Case:
      case Kind::Coalesce: return cost + casts;
      case Kind::In: {
        const bool is_array = std::ranges::all_of(
            operands.subspan(1), [&](const Expression& each) { return is_constant(statement_, each); });
        return is_array ? cost + std::max<std::size_t>(2, operands.size() - 1) : unknown;
      }
      case Kind::InQuery: return unknown;
      default: return is_run_anew(expression) ? unknown : cost;
    }
  }

  /// The least that it charges for a condition with this hazard: for the operator that may fail, and for a
  /// comparison unless IS NULL stands in its place. A subquery costs more than a short guard does.
  [[nodiscard]] std::size_t least_cost_of(const Expression& hazard) const {
    constexpr std::size_t cost_of_subquery = 32;
    // Conditions that read none of the query's tables are not sorted.
    if ((reach_of(hazard) & ~outer) == 0) return 0;
    if (hazard.has_part(
            [&](const Expression& part) { return part.kind == Kind::Scalar && is_run_anew(part); }))
      return cost_of_subquery;
    return hazard.has_part(
               [&](const Expression& part) { return part.kind == Kind::IsNull && may_fail(part); })
               ? 2
               : 4;
  }

  [[nodiscard]] bool is_cheaper(const Expression& guard, std::size_t cost) const {
    return cost_of(guard) < cost || is_constant(statement_, guard);
  }

  /// From `a = b` and `b = 1` the planner makes `a = 1`.
  void add_implied_equations() {
    std::map<Index, Expression> known;
    const auto learn = [&](const Expression& column, const Expression& other) {
      if (!is_column(statement_, column)) return;
      if (is_fixed(statement_, other)) {
        known.emplace(column.index(), other);
      } else if (is_column(statement_, other) && known.contains(other.index())) {
        known.emplace(column.index(), known.at(other.index()));
      }
    };
    for (std::size_t before = SIZE_MAX; std::exchange(before, known.size()) != known.size();) {
      for (const Expression& guard : guards_) {
        if (!guard.is_equation() || (reach_of(guard) & outer) != 0) continue;
        learn(guard.operands.front(), guard.operands.back());
        learn(guard.operands.back(), guard.operands.front());
      }
    }
    for (const auto& [column, value] : known)
      guards_.push_back({Kind::Operator, null, ir::Op::Equal, {{Kind::Register, column}, value}});
  }

  void find_hazards(const Expression& condition, bool is_negated, std::vector<Sibling> siblings) {
    if (!may_fail(condition)) return;
    if (is_negation(condition)) {
      find_hazards(condition.operands.front(), !is_negated, std::move(siblings));
    } else if (condition.kind == Kind::Between) {
      find_hazards({.kind = Kind::And, .operands = bounds_of(condition)}, is_negated, std::move(siblings));
    } else if (condition.kind == Kind::And || condition.kind == Kind::Or) {
      for (const Expression& operand : condition.operands) {
        find_hazards(operand, is_negated, siblings);
        if (may_fail(operand) || siblings.size() == most_guards) continue;
        siblings.push_back(
            {goes_on_after(condition.kind, operand), operand, (condition.kind == Kind::And) != is_negated});
      }
    } else {
      hazards_.push_back({condition, std::move(siblings)});
    }
  }

  void add_probes(const Hazard& hazard) {
    // What stands in several arms of an OR may be pulled out of it.
    constexpr std::size_t most_compared = 256;
    const bool is_repeated =
        hazards_.size() > most_compared || std::ranges::count_if(hazards_, [&](const Hazard& other) {
                                             return may_be_equal(hazard.test, other.test);
                                           }) > 1;
    const std::span siblings = std::span(hazard.siblings).first(is_repeated ? 0 : hazard.siblings.size());
    const std::size_t cost = least_cost_of(hazard.test);
    add_probe(hazard.test, cost, siblings);
    // One side may be the key of a join or for an index, and so be worked out for each row of its own tables.
    const std::vector<Expression>& sides = hazard.test.operands;
    const bool has_index =
        (hazard.test.kind == Kind::Operator || hazard.test.kind == Kind::In) &&
        std::ranges::any_of(sides, [&](const Expression& side) { return is_column(statement_, side); });
    if (!has_index && !hazard.test.is_equation() && hazard.test.kind != Kind::InQuery) return;
    for (const Expression& side : sides) {
      if (may_fail(side) && !is_constant(statement_, side) && reach_of(side) != reach_of(hazard.test))
        add_probe(side, reach_of(side) == outer ? 0 : cost, siblings);
    }
  }

  void add_probe(const Expression& test, std::size_t cost, std::span<const Sibling> siblings) {
    const Reach reach = reach_of(test);
    Probe probe;
    std::vector<const Expression*> waiting;
    for (const Expression& guard : guards_) {
      // A table's own conditions come before those of a join. In an anti-join, the outer tables have none.
      const Reach own = reach_of(guard);
      if ((own & ~reach) == 0 &&
          (is_cheaper(guard, cost) ||
           (own != reach && own != outer && std::has_single_bit(own) && guard.kind != Kind::InQuery)))
        waiting.push_back(&guard);
    }
    const auto add_guards_within = [&](Reach loaded) {
      for (const Expression*& guard : waiting) {
        if (guard != nullptr && (reach_of(*guard) & ~loaded) == 0)
          probe.steps.push_back({.test = *std::exchange(guard, nullptr)});
      }
    };
    Reach loaded = outer;
    add_guards_within(loaded);
    for (std::size_t i = 0; i < query_.sources.size(); ++i) {
      if ((reach >> i & 1U) == 0) continue;
      probe.steps.push_back({.source = query_.sources[i]});
      add_guards_within(loaded |= 1U << i);
    }
    for (const Sibling& sibling : siblings) {
      if ((reach_of(sibling.operand) & ~reach) == 0 &&
          (!sibling.may_move || is_cheaper(sibling.operand, cost)))
        probe.steps.push_back({.test = sibling.test});
    }
    probe.steps.push_back({.test = test});
    probe.needs_outer_row = (reach & outer) != 0;
    probes_.push_back(std::move(probe));
  }

  /// In a join, the subquery's tables may be read although no row of this query has come.
  void add_probes_of_partner(const Expression& subquery) {
    if (!is_run_anew(subquery)) return;
    std::ranges::copy_if(database_.queries[subquery.index()].probes, std::back_inserter(probes_),
                         [](const Probe& probe) { return !probe.needs_outer_row; });
  }

  /// Each probe has a copy of those that it trusts.
  static constexpr std::size_t most_guards = 16;

  const Database& database_;
  const Statement& statement_;
  const Query& query_;
  bool may_be_joined_;
  std::vector<Expression> guards_;  ///< The conditions that cannot fail.
  std::vector<Hazard> hazards_;     ///< Of one condition.
  std::vector<Probe> probes_;
};

}  // namespace

void plan_errors(Database& database, const Statement& statement, Query& query, bool may_be_joined) {
  ProbeFinder finder(database, statement, query, may_be_joined);
  query.probes = finder.find();
  const auto is_safe = [&](const Expression& each) { return !finder.may_fail(each); };
  const auto put_safe_first = [&](std::vector<Expression>& conditions) {
    std::vector<Expression> risky;
    for (Expression& each : std::exchange(conditions, {}))
      (is_safe(each) ? conditions : risky).push_back(std::move(each));
    std::ranges::move(risky, std::back_inserter(conditions));
  };
  for (const Index source : query.sources) put_safe_first(database.sources[source].filter);
  put_safe_first(query.late);
  const std::vector<Expression> results = results_of(query);
  query.may_fail = !query.probes.empty() || !std::ranges::all_of(results, is_safe);
  std::set<Index> registers;
  for (const Expression& each : query.clauses) add_registers_of(database, each, registers);
  for (const Expression& each : results) add_registers_of(database, each, registers);
  query.registers.assign(registers.begin(), registers.lower_bound(query.first_register));
  if (!query.aggregates.empty() || (query.order.empty() && query.lock == Query::Lock::None)) return;
  std::ranges::copy_if(query.outputs, std::back_inserter(query.early_outputs),
                       [&](const Expression& each) { return !is_safe(each) && !finder.has_subquery(each); });
}

bool guards_probes(const Query& query, Index source, const Expression& condition) {
  return std::ranges::all_of(query.probes, [&](const Probe& probe) {
    return std::ranges::count(probe.steps, source, &Probe::Step::source) == 0 ||
           std::ranges::count(probe.steps, condition, &Probe::Step::test) > 0;
  });
}

}  // namespace heddle::sql
