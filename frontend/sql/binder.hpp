#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "frontend/sql/catalog.hpp"
#include "frontend/sql/tree.hpp"

namespace heddle::sql {

/// Whether a statement sets a column of the key.
[[nodiscard]] bool changes(const Statement& statement, const UniqueKey& key);

/// Resolves the names of one statement, and checks its types. Whatever it refuses, it throws as a `Refusal`.
class Binder {
 public:
  Binder(Catalog& catalog, Host& host, std::string_view text, const std::vector<Token>& tokens);

  void define(const tree::Create& create);
  [[nodiscard]] Statement bind(const tree::Select& select);
  [[nodiscard]] Statement bind(const tree::Write& write);

 private:
  struct Typed {
    Expression expression;
    Type type;
  };

  /// A table whose columns can be named.
  struct Visible {
    std::string alias;
    Index table = 0;
    Index first = 0;
    Index source = no_index;
  };

  /// What one query, or one clause of a statement that writes, can see.
  struct Scope {
    std::vector<Visible> tables;
    bool takes_aggregates = false;
    bool in_aggregate = false;
    std::vector<Aggregate> aggregates;
    std::optional<Span> bare_column;  ///< One that a result names outside an aggregate.
    bool is_correlated = false;
    std::size_t mentions = 0;  ///< Of its columns, so far.
    std::size_t outer_mentions = 0;
  };

  struct Results {
    std::vector<Expression> values;
    std::vector<std::string> names;
    std::vector<Type> types;
  };

  // terms.cpp
  Typed term(const tree::Term& written);
  /// `role` is what a message calls it.
  Expression term_as(const tree::Term& written, Type wanted, const std::string& role);
  /// One that a CASE or a COALESCE may not need. Its subqueries run, read and fail only if it does.
  Typed guarded_term(const tree::Term& written);
  Typed leaf(const tree::Term& written);
  Typed column(const tree::Term& written);
  Typed mention(std::size_t depth, const Visible& owner, Index position, Span span);
  Typed aggregate(const tree::Term& written);
  Typed operation(const tree::Term& written);
  Typed choice(const tree::Term& written);
  Typed subquery(const tree::Term& written);
  /// Binds terms that must have one type, and gives that.
  Type alike(std::span<const tree::Term> terms, std::vector<Expression>& bound);
  Type joined(Type so_far, Type next, Span span);
  void require_fit(Type found, Type wanted, Span span, const std::string& role);
  static void require_order(Type type, Span span);
  [[nodiscard]] std::string describe(Type type) const;

  // queries.cpp
  /// Gives the query's number, and leaves its scope open.
  Index open_query(std::span<const tree::TableName> from, const std::optional<tree::Term>& where);
  Index select(const tree::Select& written, Results& results, bool needs_one_row = false);
  Results results_of(const std::vector<tree::Item>& items);
  void add_condition(Index query, Expression condition);
  void order(const tree::Select& written, const Results& results, Query& query);
  void lock(const tree::Select& written, Index query);
  void close_query(Index query, Use::Mode mode, bool tests_existence = false);
  [[nodiscard]] bool is_correlated(const Expression& expression) const;
  void note_rescans(Index outer, Use::Mode mode);
  [[nodiscard]] std::vector<Expression> pins_of(Index index) const;
  Index add_registers(std::size_t count);
  Statement finish(Results results);

  // writes.cpp
  void insert(const tree::Write& write);
  void insert_query(const tree::Select& written, const std::vector<Index>& columns, bool are_named);
  [[nodiscard]] bool gives_one_row(const Query& query) const;
  void conflict(const tree::Write& write);
  void assign(const std::vector<tree::Setting>& settings);
  Expression value_for(Index position, const tree::Term& written);
  [[nodiscard]] std::vector<Expression> default_row() const;
  void note_keys();

  // tables.cpp
  void define_column(const tree::ColumnDefinition& written);
  void define_key(const tree::KeyDefinition& written);

  Catalog* catalog_;
  Database* database_;
  Host* host_;
  Statement statement_;
  std::map<std::string, Text::Parameter> parameters_;
  std::vector<Scope> scopes_;
  std::map<Index, Span> spans_;  ///< Of the subqueries.
  int guards_ = 0;               ///< How many calls of `guarded_term` are under way.
  bool defines_ = false;
};

}  // namespace heddle::sql
