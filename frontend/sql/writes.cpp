// The part of `Binder` for INSERT, UPDATE and DELETE.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "frontend/base/text.hpp"
#include "frontend/sql/binder.hpp"
#include "frontend/sql/expressions.hpp"

namespace heddle::sql {
namespace {

/// Without a list of columns, the last ones may be left out.
void require_width(std::size_t values, std::size_t columns, bool are_named, Span span) {
  if (values > columns || (are_named && values < columns))
    throw Refusal(span,
                  fmt::format("the number of values is {}, but that of the columns is {}", values, columns));
}

}  // namespace

bool changes(const Statement& statement, const UniqueKey& key) {
  return std::ranges::any_of(statement.assignments, [&](const Assignment& each) {
    return std::ranges::count(key.columns, each.column) > 0;
  });
}

Statement Binder::bind(const tree::Write& write) {
  statement_.kind = write.kind;
  statement_.table = catalog_->table_named(write.table.name);
  if (write.kind == Statement::Kind::Insert) {
    insert(write);
  } else {
    statement_.query = open_query({&write.table, 1}, write.where);
    Query& query = database_->queries[statement_.query];
    Source& source = database_->sources[query.sources.front()];
    query.lock = Query::Lock::Update;
    source.is_locked = true;
    statement_.target = source.first;
    close_query(statement_.query, Use::Mode::Writes);
    assign(write.settings);
  }
  note_keys();
  Results results = results_of(write.returning);
  statement_.returning = results.values;
  return finish(std::move(results));
}

/// Rows that differ in the primary key can still meet in another key, or in a sequence.
void Binder::note_keys() {
  Table& table = database_->tables[statement_.table];
  if (std::ranges::count(statement_.assignments, table.fixed_column, &Assignment::column) > 0)
    table.fixed_column = no_index;
  const bool inserts = statement_.kind == Statement::Kind::Insert;
  Use use{statement_.table, Use::Mode::Writes};
  const bool meets_any_row =
      std::ranges::any_of(table.keys,
                          [&](Index key) {
                            return key != table.primary_key &&
                                   (inserts || changes(statement_, database_->keys[key]));
                          }) ||
      (inserts &&
       std::ranges::any_of(table.columns, [](const Column& each) { return each.sequence != no_index; }));
  if (!inserts && !meets_any_row) return;
  if (!meets_any_row && table.fixed_column != no_index) {
    for (const std::vector<Expression>& row : statement_.values) use.pins.push_back(row[table.fixed_column]);
    if (!std::ranges::all_of(use.pins, [&](const Expression& each) { return is_fixed(statement_, each); }))
      use.pins.clear();
  }
  statement_.uses.push_back(std::move(use));
}

std::vector<Expression> Binder::default_row() const {
  std::vector<Expression> row;
  for (const Column& each : database_->tables[statement_.table].columns)
    row.push_back({.value = each.sequence != no_index ? next_serial : each.initial});
  return row;
}

Expression Binder::value_for(Index position, const tree::Term& written) {
  if (written.is_word("default")) return default_row()[position];
  return term_as(written, catalog_->column_types[statement_.table][position],
                 fmt::format("the value of `{}`",
                             printable(database_->tables[statement_.table].columns[position].name)));
}

void Binder::assign(const std::vector<tree::Setting>& settings) {
  for (const tree::Setting& setting : settings) {
    const Index position = catalog_->column_named(statement_.table, setting.column);
    if (std::ranges::count(statement_.assignments, position, &Assignment::column) > 0)
      throw Refusal(setting.column.span, "this column is set twice");
    Expression value = value_for(position, setting.value);
    if (value.value == next_serial)
      throw Refusal(setting.value.span, "only an `INSERT` can take a `serial` value");
    statement_.assignments.push_back({position, std::move(value)});
  }
}

void Binder::insert(const tree::Write& write) {
  const std::size_t width = database_->tables[statement_.table].columns.size();
  const bool are_named = !write.columns.empty();
  std::vector<Index> columns(are_named ? 0 : width);
  std::iota(columns.begin(), columns.end(), 0);
  for (const Token& name : write.columns) {
    const Index position = catalog_->column_named(statement_.table, name);
    if (std::ranges::count(columns, position) > 0) throw Refusal(name.span, "this column is named twice");
    columns.push_back(position);
  }
  if (write.query) insert_query(*write.query, columns, are_named);
  for (const std::vector<tree::Term>& terms : write.values) {
    if (!terms.empty()) {
      const Span span{terms.front().span.begin, terms.back().span.end};
      require_width(terms.size(), columns.size(), are_named, span);
      if (terms.size() != write.values.front().size())
        throw Refusal(span, "this row is not as long as the first");
    }
    std::vector<Expression> row = default_row();
    for (std::size_t i = 0; i < terms.size(); ++i) row[columns[i]] = value_for(columns[i], terms[i]);
    statement_.values.push_back(std::move(row));
  }
  statement_.target = add_registers(width);
  scopes_.push_back({.tables = {{write.table.alias.text, statement_.table, statement_.target}}});
  if (write.on_conflict != Statement::OnConflict::Fails) conflict(write);
}

/// At most one, for a query that has just been bound.
bool Binder::gives_one_row(const Query& query) const {
  if (query.limit.value == 1 && query.limit.kind == Expression::Kind::Constant) return true;
  const Use& use = statement_.uses.back();
  return query.sources.size() == 1 && use.pins.size() == 1 &&
         database_->keys[database_->tables[use.table].primary_key].columns.size() == 1;
}

void Binder::insert_query(const tree::Select& written, const std::vector<Index>& columns, bool are_named) {
  Results results;
  statement_.query = select(written, results);
  scopes_.pop_back();
  statement_.reads_late = statement_.reads_late || written.lock != Query::Lock::None;
  // PostgreSQL inserts each row as soon as it has locked it, and so may wait for a key between two locks.
  if (!written.from.empty() && written.lock != Query::Lock::None &&
      !database_->tables[statement_.table].keys.empty() &&
      !gives_one_row(database_->queries[statement_.query]))
    throw Refusal(written.lock_span,
                  "an `INSERT` of several locked rows is not supported; loop over the rows of the `SELECT`, "
                  "and insert each");
  require_width(results.types.size(), columns.size(), are_named, written.span);
  statement_.selected = add_registers(results.types.size());
  std::vector<Expression> row = default_row();
  for (Index i = 0; i < results.types.size(); ++i) {
    require_fit(results.types[i], catalog_->column_types[statement_.table][columns[i]], written.span,
                fmt::format("result {} of this query", i + 1));
    row[columns[i]] = {Expression::Kind::Register, statement_.selected + i};
  }
  statement_.values.push_back(std::move(row));
}

void Binder::conflict(const tree::Write& write) {
  statement_.on_conflict = write.on_conflict;
  std::vector<Index> columns;
  columns.reserve(write.conflict_columns.size());
  for (const Token& name : write.conflict_columns)
    columns.push_back(catalog_->column_named(statement_.table, name));
  const Table& table = database_->tables[statement_.table];
  for (const Index key : table.keys) {
    if (columns.empty() || std::ranges::is_permutation(columns, database_->keys[key].columns))
      statement_.arbiters.push_back(key);
  }
  if (!columns.empty() && statement_.arbiters.empty())
    throw Refusal({write.conflict_columns.front().span.begin, write.conflict_columns.back().span.end},
                  "no `PRIMARY KEY` or `UNIQUE` has just these columns");
  if (write.on_conflict != Statement::OnConflict::Updates) return;
  statement_.excluded = add_registers(table.columns.size());
  scopes_.back().tables.push_back({"excluded", statement_.table, statement_.excluded});
  assign(write.settings);
  if (write.where)
    statement_.condition = term_as(*write.where, {ir::TypeKind::Bool}, "the condition of `WHERE`");
  scopes_.back().tables.pop_back();
}

}  // namespace heddle::sql
