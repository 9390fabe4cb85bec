#include "frontend/sql/join_order.hpp"

#include <algorithm>
#include <numeric>

namespace heddle::sql {
namespace {

/// A bit for each position in a FROM.
using TableSet = unsigned;

class Ties {
 public:
  Ties(const Catalog& catalog, std::span<const tree::TableName> from) : catalog_(&catalog), from_(from) {}

  void add(const tree::Term& condition) {
    const bool equates = condition.kind == Expression::Kind::Operator && condition.op == ir::Op::Equal;
    if (equates || condition.kind == Expression::Kind::In) equations_.push_back(tables_in(condition));
    if (condition.kind != Expression::Kind::And) return;
    for (const tree::Term& each : condition.operands) add(each);
  }

  [[nodiscard]] bool narrow(std::size_t table, TableSet outer) const {
    return std::ranges::any_of(equations_, [&](TableSet tables) { return (tables & ~outer) == 1U << table; });
  }

 private:
  [[nodiscard]] TableSet tables_in(const tree::Term& term) const {
    TableSet tables = 0;
    for (const tree::Term& each : term.operands) tables |= tables_in(each);
    for (std::size_t i = 0; term.form == tree::Term::Form::Column && i < from_.size(); ++i) {
      const std::vector<Column>& columns =
          catalog_->database.tables[catalog_->table_named(from_[i].name)].columns;
      if (term.qualifier ? term.qualifier->text == from_[i].alias.text
                         : std::ranges::count(columns, term.token.text, &Column::name) > 0)
        tables |= 1U << i;
    }
    return tables;
  }

  const Catalog* catalog_;
  std::span<const tree::TableName> from_;
  std::vector<TableSet> equations_;
};

}  // namespace

std::vector<std::size_t> join_order(const Catalog& catalog, std::span<const tree::TableName> from,
                                    const std::optional<tree::Term>& where) {
  std::vector<std::size_t> order(from.size());
  std::iota(order.begin(), order.end(), 0);
  if (from.size() < 2) return order;
  Ties ties(catalog, from);
  for (const tree::TableName& each : from) {
    if (each.on) ties.add(*each.on);
  }
  if (where) ties.add(*where);
  TableSet outer = 0;
  for (auto next = order.begin(); next != order.end(); outer |= 1U << *next++) {
    const auto tied =
        std::find_if(next, order.end(), [&](std::size_t table) { return ties.narrow(table, outer); });
    if (tied != order.end()) std::rotate(next, tied, tied + 1);
  }
  return order;
}

}  // namespace heddle::sql
