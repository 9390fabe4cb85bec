// The part of `Binder` for SELECT, and for finding the rows of an UPDATE or a DELETE.
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "frontend/base/text.hpp"
#include "frontend/sql/binder.hpp"
#include "frontend/sql/expressions.hpp"
#include "frontend/sql/folding.hpp"
#include "frontend/sql/join_order.hpp"
#include "frontend/sql/probes.hpp"

namespace heddle::sql {
namespace {

constexpr std::size_t most_joined_tables = 8;

template <class Visit>
void for_each_part(const Expression& expression, const Visit& visit) {
  visit(expression);
  for (const Expression& operand : expression.operands) for_each_part(operand, visit);
}

/// Whether it needs nothing but the arguments and one row of the source.
bool is_about(const Database& database, const Statement& statement, const Source& source,
              const Expression& expression) {
  const std::size_t width = database.tables[source.table].columns.size();
  return !expression.has_part([&](const Expression& part) {
    return part.is_subquery() || (is_column(statement, part) && part.index() - source.first >= width);
  });
}

/// Whether an IN compares a unique column with itself, so that a row can match no other.
bool matches_itself(const Database& database, const Source& outer, const Expression& subject,
                    const Query& inner) {
  const Source& locked = database.sources[inner.sources.front()];
  return locked.table == outer.table &&
         std::ranges::any_of(database.tables[outer.table].keys, [&](Index key) {
           const std::vector<Index>& columns = database.keys[key].columns;
           const auto is_key_of = [&](const Source& source, const Expression& each) {
             return each.kind == Expression::Kind::Register && each.index() == source.first + columns.front();
           };
           return columns.size() == 1 && is_key_of(outer, subject) &&
                  is_key_of(locked, inner.outputs.front());
         });
}

std::vector<Index> joining_columns(const Database& database, const Source& source) {
  std::set<Index> registers;
  const auto note = [&](const Expression& condition) {
    if (condition.is_semi_join() || condition.is_anti_join())
      add_registers_of(database, condition, registers);
  };
  const Query& query = database.queries[source.query];
  std::ranges::for_each(query.late, note);
  for (const Index each : query.sources) std::ranges::for_each(database.sources[each].filter, note);
  std::vector<Index> columns;
  for (Index column = 0; column < database.tables[source.table].columns.size(); ++column) {
    if (registers.contains(source.first + column)) columns.push_back(column);
  }
  return columns;
}

std::string name_of(const tree::Item& item) {
  if (item.alias) return item.alias->text;
  const tree::Term& term = item.term;
  if (term.form == tree::Term::Form::Column || term.form == tree::Term::Form::Aggregate)
    return term.token.text;
  if (term.kind == Expression::Kind::Scalar) return name_of(term.query->items.front());
  return term.kind == Expression::Kind::Coalesce ? "coalesce"
         : term.kind == Expression::Kind::Exists ? "exists"
                                                 : "";
}

}  // namespace

Index Binder::add_registers(std::size_t count) {
  return std::exchange(statement_.registers, statement_.registers + static_cast<Index>(count));
}

bool Binder::is_correlated(const Expression& expression) const {
  return expression.has_part([&](const Expression& part) {
    return part.is_subquery() && database_->queries[part.index()].position == no_index;
  });
}

Index Binder::open_query(std::span<const tree::TableName> from, const std::optional<tree::Term>& where) {
  if (from.size() > most_joined_tables)
    throw Refusal(from.back().name.span, fmt::format("a join has at most {} tables", most_joined_tables));
  const auto index = static_cast<Index>(database_->queries.size());
  database_->queries.push_back({.statement = static_cast<Index>(database_->statements.size()),
                                .first_register = statement_.registers});
  std::vector<Visible> tables;
  for (const tree::TableName& each : from) {
    if (std::ranges::count(tables, each.alias.text, &Visible::alias) > 0)
      throw Refusal(each.alias.span,
                    fmt::format("`{}` is named twice; give it an alias", printable(each.alias.text)));
    tables.push_back({each.alias.text, catalog_->table_named(each.name)});
  }
  for (const std::size_t position : join_order(*catalog_, from, where)) {
    Visible& next = tables[position];
    next.first = add_registers(database_->tables[next.table].columns.size());
    next.source = static_cast<Index>(database_->sources.size());
    database_->queries[index].sources.push_back(next.source);
    database_->sources.push_back({.table = next.table, .query = index, .first = next.first});
  }
  const auto add_clause = [&](const tree::Term& written, const std::string& role) {
    Expression clause = term_as(written, {ir::TypeKind::Bool}, role);
    database_->queries[index].clauses.push_back(clause);
    add_condition(index, std::move(clause));
  };
  scopes_.emplace_back();
  for (std::size_t i = 0; i < from.size(); ++i) {
    scopes_.back().tables.push_back(tables[i]);
    if (const std::optional<tree::Term>& on = from[i].on) add_clause(*on, "the condition of a join");
  }
  if (where) add_clause(*where, "the condition of `WHERE`");
  return index;
}

/// Each conjunct goes to the first table at which it can be tested.
void Binder::add_condition(Index query, Expression condition) {
  if (condition.kind == Expression::Kind::And) {
    for (Expression& each : condition.operands) add_condition(query, std::move(each));
    return;
  }
  Query& owner = database_->queries[query];
  if (owner.sources.empty() || is_correlated(condition)) {
    owner.late.push_back(std::move(condition));
    return;
  }
  Index last = owner.sources.front();
  for_each_part(condition, [&](const Expression& part) {
    for (const Index source : owner.sources) {
      if (part.kind == Expression::Kind::Register && part.index() >= database_->sources[source].first)
        last = std::max(last, source);
    }
  });
  database_->sources[last].filter.push_back(std::move(condition));
}

Binder::Results Binder::results_of(const std::vector<tree::Item>& items) {
  Results results;
  const auto add = [&](Typed typed, std::string name) {
    results.values.push_back(std::move(typed.expression));
    results.types.push_back(typed.type);
    results.names.push_back(std::move(name));
  };
  for (const tree::Item& item : items) {
    if (!item.term.is_star()) {
      add(term(item.term), name_of(item));
      continue;
    }
    const std::size_t before = results.values.size();
    for (const Visible& each : scopes_.back().tables) {
      if (item.term.qualifier && item.term.qualifier->text != each.alias) continue;
      for (Index position = 0; const Column& one : database_->tables[each.table].columns)
        add(mention(scopes_.size() - 1, each, position++, item.term.span), one.name);
    }
    if (results.values.size() == before)
      throw Refusal(item.term.span, "this `*` is about no table of its query");
  }
  return results;
}

void Binder::order(const tree::Select& written, const Results& results, Query& query) {
  for (const tree::Ordering& key : written.order) {
    const tree::Term& text = key.term;
    std::size_t position = results.names.size();
    if (text.form == tree::Term::Form::Column && !text.qualifier) {
      position =
          static_cast<std::size_t>(std::ranges::find(results.names, text.token.text) - results.names.begin());
      if (std::ranges::count(results.names, text.token.text) > 1)
        throw Refusal(text.span, "several results have this name");
    } else if (text.form == tree::Term::Form::Leaf) {
      if (text.token.kind == Token::Kind::Number)
        position = static_cast<std::size_t>(leaf(text).expression.value - 1);
      if (position >= results.names.size())
        throw Refusal(text.span, "a constant after `ORDER BY` must be the position of a result");
    }
    Typed typed = position < results.names.size() ? Typed{results.values[position], results.types[position]}
                                                  : term(text);
    require_order(typed.type, text.span);
    query.order.push_back({std::move(typed.expression), key.descends, key.has_nulls_first});
  }
}

void Binder::lock(const tree::Select& written, Index query) {
  const std::vector<Visible>& tables = scopes_.back().tables;
  if (!scopes_.back().aggregates.empty())
    throw Refusal(written.lock_span, "a query with an aggregate cannot lock rows");
  for (const Token& name : written.locked) {
    if (std::ranges::count(tables, name.text, &Visible::alias) == 0)
      throw Refusal(name.span, fmt::format("there is no table `{}` in this `FROM`", printable(name.text)));
  }
  Query& owner = database_->queries[query];
  for (const Visible& each : tables) {
    database_->sources[each.source].is_locked =
        written.locked.empty() || std::ranges::count(written.locked, each.alias, &Token::text) > 0;
    owner.lock = written.lock;
    owner.wait = written.wait;
  }
}

Index Binder::select(const tree::Select& written, Results& results, bool needs_one_row) {
  const Index index = open_query(written.from, written.where);
  scopes_.back().takes_aggregates = true;
  results = results_of(written.items);
  // Binding a subquery moves the queries, so this one is filled in afterwards.
  Query parts;
  order(written, results, parts);
  if (written.limit) {
    parts.limit = term_as(*written.limit, {ir::TypeKind::Int}, "a limit");
    if (!is_fixed(statement_, parts.limit))
      throw Refusal(written.limit->span, "a limit can use only numbers and parameters");
  } else if (needs_one_row) {
    parts.limit.value = 1;
  }
  if (written.lock != Query::Lock::None) lock(written, index);

  const Scope& scope = scopes_.back();
  if (!scope.aggregates.empty()) {
    if (scope.bare_column)
      throw Refusal(*scope.bare_column, "beside an aggregate, a column must be inside one too");
    parts.order.clear();
    const Aggregate& first = scope.aggregates.front();
    if (scope.aggregates.size() == 1 && first.kind >= Aggregate::Kind::Min)
      parts.order.push_back({first.argument, first.kind == Aggregate::Kind::Max});
  }
  Query& query = database_->queries[index];
  query.aggregates = scope.aggregates;
  query.outputs = needs_one_row ? std::vector{Expression{.value = 1}} : results.values;
  query.order = std::move(parts.order);
  query.limit = std::move(parts.limit);
  query.stops_early =
      query.sources.size() == 1 &&
      (query.aggregates.empty() ? written.limit || needs_one_row : !query.order.empty()) &&
      std::ranges::none_of(query.order, [&](const SortKey& key) { return is_correlated(key.value); });
  close_query(index, Use::Mode::Locks, needs_one_row);
  return index;
}

/// `mode` is what the statement does to the tables that the query locks.
void Binder::close_query(Index query, Use::Mode mode, bool tests_existence) {
  Query& owner = database_->queries[query];
  plan_errors(*database_, statement_, owner, tests_existence);
  for (const Index index : owner.sources) {
    Source& source = database_->sources[index];
    const std::size_t width = database_->tables[source.table].columns.size();
    std::set<Index> inputs;
    std::set<Index> lists;
    std::set<Index> tested;
    const auto note = [&](const Expression& part) {
      if (part.is_subquery()) lists.insert(database_->queries[part.index()].position);
      if (part.kind != Expression::Kind::Register) return;
      if (part.index() - source.first < width) {
        tested.insert(part.index() - source.first);
      } else {
        inputs.insert(part.index());
      }
    };
    for (const Expression& condition : source.filter) for_each_part(condition, note);
    source.tested.assign(tested.begin(), tested.end());
    for (const SortKey& key : owner.order) {
      if (owner.stops_early) for_each_part(key.value, note);
    }
    if (source.is_locked) source.joining = joining_columns(*database_, source);
    source.inputs.assign(inputs.begin(), inputs.end());
    source.lists.assign(lists.begin(), lists.end());
    statement_.uses.push_back({source.table, source.is_locked ? mode : Use::Mode::Reads, pins_of(index)});
    note_rescans(index, mode);
  }
}

void Binder::note_rescans(Index outer, Use::Mode mode) {
  const Source& source = database_->sources[outer];
  const auto is_own = [&](const Expression& each) { return is_about(*database_, statement_, source, each); };
  for (const Expression& condition : source.filter) {
    if (condition.kind != Expression::Kind::InQuery) continue;
    Query& inner = database_->queries[condition.index()];
    if (inner.lock == Query::Lock::None) continue;
    const bool meets_writes =
        mode == Use::Mode::Writes && std::ranges::any_of(inner.sources, [&](Index each) {
          return database_->sources[each].is_locked && database_->sources[each].table == source.table;
        });
    const bool may_differ =
        inner.limit == Expression{}
            ? meets_writes && !matches_itself(*database_, source, condition.operands.front(), inner)
            : meets_writes || inner.wait == Query::Wait::Skips;
    if (!may_differ) continue;
    if (!is_own(condition.operands.front()))
      throw Refusal(spans_.at(condition.index()),
                    "before an `IN` whose subquery locks, only the columns of one table are supported");
    inner.rescan = {outer, condition.operands.front(), {}, meets_writes};
    std::ranges::copy_if(source.filter, std::back_inserter(inner.rescan->filter), is_own);
  }
}

/// The condition that gives them is tested first, so that no other row can make the filter fail with an
/// error. There are none if a probe looks at other rows.
std::vector<Expression> Binder::pins_of(Index index) const {
  Source& source = database_->sources[index];
  const Index primary_key = database_->tables[source.table].primary_key;
  if (primary_key == no_index) return {};
  const auto is_key = [&](const Expression& each) {
    return each.kind == Expression::Kind::Register &&
           each.index() == source.first + database_->keys[primary_key].columns.front();
  };
  for (auto condition = source.filter.begin(); condition != source.filter.end(); ++condition) {
    const bool equates = condition->is_equation();
    if (!equates && condition->kind != Expression::Kind::In) continue;
    std::vector<Expression> pins = condition->operands;
    if (equates && is_key(pins.back())) std::swap(pins.front(), pins.back());
    if (!is_key(pins.front())) continue;
    pins.erase(pins.begin());
    if (!std::ranges::all_of(pins, [&](const Expression& each) { return is_fixed(statement_, each); }))
      continue;
    if (!guards_probes(database_->queries[source.query], index, *condition)) continue;
    std::rotate(source.filter.begin(), condition, condition + 1);
    return pins;
  }
  return {};
}

Statement Binder::bind(const tree::Select& select) {
  Results results;
  statement_.query = this->select(select, results);
  return finish(std::move(results));
}

Statement Binder::finish(Results results) {
  for (std::string& name : results.names) statement_.outputs.push_back({std::move(name)});
  statement_.folded = folded_divisions(*database_, statement_);
  catalog_->output_types = std::move(results.types);
  return std::move(statement_);
}

}  // namespace heddle::sql
