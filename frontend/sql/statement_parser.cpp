#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "frontend/base/text.hpp"
#include "frontend/sql/query_parser.hpp"
#include "frontend/sql/tree.hpp"

namespace heddle::sql::tree {
namespace {

class StatementParser {
 public:
  explicit StatementParser(const std::vector<Token>& tokens) : in_(tokens) {}

  Any run() {
    Any result = any();
    if (in_.accept(";") && in_.peek().kind != Token::Kind::End)
      throw Refusal(in_.peek().span, "a text holds one statement; give this one a text of its own");
    if (in_.peek().kind != Token::Kind::End) in_.fail_expecting("the end of the statement");
    return result;
  }

 private:
  Any any() {
    if (in_.at("select")) return queries_.select();
    if (in_.accept("create")) return create();
    Write result;
    if (in_.accept("insert")) {
      insert(result);
    } else if (in_.accept("update")) {
      update(result);
    } else if (in_.accept("delete")) {
      in_.expect("from");
      result = {.kind = Statement::Kind::Delete, .table = queries_.table_name()};
      if (in_.accept("where")) result.where = queries_.term();
    } else {
      in_.fail_expecting("`SELECT`, `INSERT`, `UPDATE`, `DELETE` or `CREATE TABLE`");
    }
    if (in_.accept("returning")) result.returning = queries_.items();
    return result;
  }

  /// `(a, b)`
  std::vector<Token> columns() {
    std::vector<Token> list;
    in_.expect("(");
    while (list.empty() || in_.accept(",")) list.push_back(in_.expect_name("the name of a column"));
    in_.expect(")");
    return list;
  }

  void insert(Write& result) {
    in_.expect("into");
    result.table = queries_.table_name(false);
    if (in_.at("(")) result.columns = columns();
    if (in_.at("select")) {
      result.query = queries_.select();
    } else if (result.columns.empty() && in_.accept("default")) {
      in_.expect("values");
      result.values.emplace_back();
    } else {
      in_.expect("values");
      while (result.values.empty() || in_.accept(",")) result.values.push_back(queries_.terms());
    }
    if (in_.accept("on")) conflict(result);
  }

  void conflict(Write& result) {
    in_.expect("conflict");
    if (in_.at("on")) throw Refusal(in_.peek().span, "`ON CONSTRAINT` is not supported; name the columns");
    if (in_.at("(")) result.conflict_columns = columns();
    in_.expect("do");
    result.on_conflict = Statement::OnConflict::DoesNothing;
    if (in_.accept("nothing")) return;
    const Span word = in_.peek().span;
    in_.expect("update");
    if (result.conflict_columns.empty()) throw Refusal(word, "`DO UPDATE` needs columns after `ON CONFLICT`");
    result.on_conflict = Statement::OnConflict::Updates;
    settings(result);
  }

  void update(Write& result) {
    result = {.kind = Statement::Kind::Update, .table = queries_.table_name()};
    settings(result);
  }

  void settings(Write& result) {
    in_.expect("set");
    while (result.settings.empty() || in_.accept(",")) {
      const Token& column = in_.expect_name("the name of a column");
      in_.expect("=");
      result.settings.push_back({column, queries_.term()});
    }
    if (in_.at("from")) throw Refusal(in_.peek().span, "`UPDATE ... FROM` is not supported; use a subquery");
    if (in_.accept("where")) result.where = queries_.term();
  }

  Create create() {
    if (!in_.accept("table")) throw Refusal(in_.peek().span, "after `CREATE`, only `TABLE` is supported");
    if (in_.at("if") && in_.at("not", 1)) throw Refusal(in_.peek().span, "`IF NOT EXISTS` is not supported");
    Create result{.name = in_.expect_name("the name of a table")};
    in_.expect("(");
    do {
      const bool is_named = accept_constraint_name();
      if (constraint(result, nullptr)) continue;
      if (is_named) in_.fail_expecting("a constraint");
      column(result);
    } while (in_.accept(","));
    in_.expect(")");
    return result;
  }

  bool accept_constraint_name() {
    if (!in_.accept("constraint")) return false;
    in_.expect_name("the name of a constraint");
    return true;
  }

  /// One that can stand by itself, or after the column `owner`.
  bool constraint(Create& result, const Token* owner) {
    if (in_.accept("check")) {
      in_.expect("(");
      result.checks.push_back(queries_.term());
      in_.expect(")");
      return true;
    }
    const bool is_primary = in_.accept("primary");
    if (is_primary) in_.expect("key");
    if (!is_primary && !in_.accept("unique")) return false;
    result.keys.push_back({owner != nullptr ? std::vector{*owner} : columns(), is_primary});
    return true;
  }

  void type(ColumnDefinition& defined) {
    const Token& name = in_.expect_name("a type");
    const auto is_among = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::count(names, name.text) > 0;
    };
    defined.is_serial = is_among({"serial", "bigserial"});
    defined.is_big = is_among({"bigint", "bigserial"});
    if (is_among({"boolean", "bool"})) {
      defined.type = ir::TypeKind::Bool;
    } else if (name.text == "text") {
      defined.type = ir::TypeKind::Enum;
    } else if (!defined.is_serial && !is_among({"int", "integer", "bigint"})) {
      throw Refusal(name.span,
                    fmt::format("the type `{}` is not supported; there are `int`, `bigint`, `serial`, "
                                "`boolean` and `text`; a number can stand for most others",
                                printable(name.text)));
    }
  }

  void column(Create& result) {
    if (in_.at("using", 1)) in_.refuse_unsupported();
    ColumnDefinition defined{.name = in_.expect_name("the name of a column")};
    type(defined);
    while (true) {
      const bool is_named = accept_constraint_name();
      if (in_.accept("not")) {
        in_.expect("null");
        defined.is_required = true;
      } else if (!defined.initial && in_.accept("default")) {
        defined.initial = queries_.arithmetic();
      } else if (!constraint(result, &defined.name) && (defined.is_required || !in_.accept("null"))) {
        if (is_named) in_.fail_expecting("a constraint");
        break;
      }
    }
    result.columns.push_back(std::move(defined));
  }

  Tokens in_;
  QueryParser queries_{in_};
};

}  // namespace

Any parse(const std::vector<Token>& tokens) { return StatementParser(tokens).run(); }

}  // namespace heddle::sql::tree
