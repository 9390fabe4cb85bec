#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "frontend/ir/database.hpp"
#include "frontend/sql/tokens.hpp"

/// A statement as it was written. A name is its token. The parser bounds the height of the tree.
namespace heddle::sql::tree {

struct Select;

struct Term {
  enum class Form : std::uint8_t {
    Leaf,       ///< `token` is a number, a text, a parameter, `true`, `false`, `null` or `default`.
    Column,     ///< `token`, which may be `*`.
    Aggregate,  ///< `token` names it. `count(*)` has no operand.
    Compound,   ///< As an `Expression` of this `kind`.
  };

  Form form = Form::Leaf;
  Span span;
  Token token;
  std::optional<Token> qualifier;
  Expression::Kind kind = Expression::Kind::Operator;
  ir::Op op = ir::Op::Move;
  std::vector<Term> operands;
  std::shared_ptr<const Select> query;
  int height = 0;

  [[nodiscard]] bool is_word(std::string_view word) const {
    return form == Form::Leaf && token.kind == Token::Kind::Word && token.text == word;
  }
  [[nodiscard]] bool is_star() const { return form == Form::Column && token.kind == Token::Kind::Symbol; }
};

struct Item {
  Term term;
  std::optional<Token> alias;
};

struct TableName {
  Token name;
  Token alias;  ///< The name, if there is no other.
  std::optional<Term> on;
};

struct Ordering {
  Term term;
  bool descends = false;
  bool has_nulls_first = false;
};

struct Select {
  Span span;
  std::vector<Item> items;
  std::vector<TableName> from;
  std::optional<Term> where;
  std::vector<Ordering> order;
  std::optional<Term> limit;
  Query::Lock lock = Query::Lock::None;
  Query::Wait wait = Query::Wait::Waits;
  Span lock_span;
  std::vector<Token> locked;  ///< After `OF`.
};

struct Setting {
  Token column;
  Term value;
};

/// An INSERT, an UPDATE or a DELETE.
struct Write {
  Statement::Kind kind = Statement::Kind::Insert;
  TableName table;
  std::vector<Token> columns;
  std::vector<std::vector<Term>> values;
  std::optional<Select> query;
  Statement::OnConflict on_conflict = Statement::OnConflict::Fails;
  std::vector<Token> conflict_columns;
  std::vector<Setting> settings;
  std::optional<Term> where;
  std::vector<Item> returning;
};

struct ColumnDefinition {
  Token name;
  ir::TypeKind type = ir::TypeKind::Int;
  bool is_serial = false;
  bool is_big = false;
  bool is_required = false;
  std::optional<Term> initial;
};

struct KeyDefinition {
  std::vector<Token> columns;
  bool is_primary = false;
};

struct Create {
  Token name;
  std::vector<ColumnDefinition> columns;
  std::vector<KeyDefinition> keys;
  std::vector<Term> checks;
};

using Any = std::variant<Select, Write, Create>;

/// Throws `Refusal`.
[[nodiscard]] Any parse(const std::vector<Token>& tokens);

}  // namespace heddle::sql::tree
