// The part of `Binder` for CREATE TABLE.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "frontend/base/text.hpp"
#include "frontend/sql/binder.hpp"

namespace heddle::sql {
namespace {

constexpr std::size_t most_tables = 64;
constexpr std::size_t most_columns = 64;

}  // namespace

// The table exists before its constraints are checked, so that one error does not make each use another.
void Binder::define(const tree::Create& create) {
  defines_ = true;
  if (database_->tables.size() == most_tables || create.columns.size() > most_columns)
    throw Refusal(create.name.span,
                  fmt::format("the limit is {} tables, of {} columns each", most_tables, most_columns));
  if (create.columns.empty()) throw Refusal(create.name.span, "a table needs a column");
  if (statement_.arguments > 0)
    throw Refusal(create.name.span, "the definition of a table can use only constants");
  statement_.table = static_cast<Index>(database_->tables.size());
  if (!catalog_->table_numbers.emplace(create.name.text, statement_.table).second)
    throw Refusal(create.name.span,
                  fmt::format("there is a table `{}` already", printable(create.name.text)));
  database_->tables.push_back({.name = create.name.text});
  catalog_->column_types.emplace_back();
  database_->definitions.push_back(statement_.text);

  for (const tree::ColumnDefinition& each : create.columns) define_column(each);
  for (const tree::KeyDefinition& each : create.keys) define_key(each);
  scopes_.push_back({.tables = {{create.name.text, statement_.table, 0}}});
  for (const tree::Term& each : create.checks)
    database_->tables.back().checks.push_back(
        term_as(each, {ir::TypeKind::Bool}, "the condition of `CHECK`"));
}

void Binder::define_column(const tree::ColumnDefinition& written) {
  std::vector<Column>& columns = database_->tables.back().columns;
  if (std::ranges::count(columns, written.name.text, &Column::name) > 0)
    throw Refusal(written.name.span, "the table has a column of this name already");
  columns.push_back({.name = written.name.text,
                     .sequence = written.is_serial ? database_->sequences++ : no_index,
                     .is_required = written.is_required || written.is_serial,
                     .width = written.is_big ? Width::Bigint : Width::Integer});
  const Type type = written.type == ir::TypeKind::Enum ? catalog_->text_type() : Type{written.type};
  catalog_->column_types.back().push_back(type);
  if (!written.initial) return;
  if (written.is_serial) throw Refusal(written.initial->span, "a `serial` column has its own default");
  if (written.initial->form != tree::Term::Form::Leaf)
    throw Refusal(written.initial->span, "only a constant is supported as a `DEFAULT`");
  columns.back().initial = term_as(*written.initial, type, "the default").value;
}

void Binder::define_key(const tree::KeyDefinition& written) {
  Table& table = database_->tables.back();
  UniqueKey key{statement_.table};
  for (const Token& name : written.columns) {
    const Index position = catalog_->column_named(key.table, name);
    if (std::ranges::count(key.columns, position) > 0) throw Refusal(name.span, "this column is named twice");
    key.columns.push_back(position);
    table.columns[position].is_required = table.columns[position].is_required || written.is_primary;
  }
  if (written.is_primary && table.primary_key != no_index)
    throw Refusal(written.columns.front().span, "a table has at most one `PRIMARY KEY`");
  // As in PostgreSQL, a key that is stated twice is one key.
  const auto same = std::ranges::find_if(
      table.keys, [&](Index other) { return database_->keys[other].columns == key.columns; });
  const Index index = same != table.keys.end() ? *same : static_cast<Index>(database_->keys.size());
  if (written.is_primary) {
    table.primary_key = index;
    table.fixed_column = key.columns.front();
  }
  if (same != table.keys.end()) return;
  table.keys.push_back(index);
  database_->keys.push_back(std::move(key));
}

}  // namespace heddle::sql
