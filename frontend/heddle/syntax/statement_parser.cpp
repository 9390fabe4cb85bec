#include "frontend/heddle/syntax/statement_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>

namespace heddle::syntax {
namespace {

struct AssignmentSign {
  std::string_view symbol;
  std::optional<BinaryOp> op;
};

constexpr auto assignment_signs = std::to_array<AssignmentSign>({{"=", std::nullopt},
                                                                 {"+=", BinaryOp::Add},
                                                                 {"-=", BinaryOp::Subtract},
                                                                 {"*=", BinaryOp::Multiply},
                                                                 {"/=", BinaryOp::Divide},
                                                                 {"%=", BinaryOp::Remainder},
                                                                 {"&=", BinaryOp::BitAnd},
                                                                 {"|=", BinaryOp::BitOr},
                                                                 {"^=", BinaryOp::BitXor},
                                                                 {"<<=", BinaryOp::ShiftLeft},
                                                                 {">>=", BinaryOp::ShiftRight}});

bool is_at_label(Cursor& in) { return in.at_name() && in.at(":", 1) && !in.at("default"); }
bool is_at_relaxed_block(Cursor& in) { return in.at("!") && in.at("WAR", 1) && in.at("{", 2); }

}  // namespace

StmtPtr StatementParser::make(Place start, Stmt::Node node) {
  return std::make_unique<Stmt>(
      Stmt{.place = in_->since(start), .last = in_->previous().place, .node = std::move(node)});
}

StmtPtr StatementParser::block() {
  const Place start = in_->peek().place;
  Block node;
  node.is_whole = in_->braces([&] {
    if (!in_->accept(";")) node.statements.push_back(statement());
  });
  return make(start, std::move(node));
}

StmtPtr StatementParser::statement() {
  const Cursor::Level level(*in_);
  const Place start = in_->peek().place;
  const bool is_idle = at_idle_statement() && in_->accept("idle");
  StmtPtr result = make(start, any_statement());
  result->is_idle = is_idle;
  return result;
}

bool StatementParser::at_idle_statement() const {
  constexpr auto words =
      std::to_array<std::string_view>({"with", "atomic", "transaction", "synchronized", "for"});
  return in_->at("idle") &&
         (std::ranges::count(words, in_->peek(1).text) != 0 || (in_->at("select", 1) && in_->at("{", 2)));
}

/// A statement inside `if` or `do`, where a `;` after its closing brace must not end the whole.
StmtPtr StatementParser::body() {
  StmtPtr result = statement();
  if (in_->previous().text == "}") in_->accept(";");
  return result;
}

Stmt::Node StatementParser::any_statement() {
  if (in_->accept(";")) return Block{};
  if (in_->at("{")) return blocks();
  if (is_at_label(*in_)) {
    Labelled node{.label = in_->take_identifier()};
    in_->take();
    node.body = statement();
    return node;
  }
  if (in_->at("if")) return conditional();
  if (in_->at("while")) return while_loop();
  if (in_->at("do")) return do_loop();
  if (in_->at("for")) return for_loop();
  if (in_->at("switch") && in_->at("(", 1)) return selection();
  if (in_->at("select") && in_->at("{", 1)) return select();
  if (in_->at("with")) return region();
  if (in_->at("synchronized")) return monitor();
  if (in_->at("transaction")) return transaction();
  if (in_->at("resource") && in_->at_name(1)) return resource();
  if (in_->accept("atomic")) return Atomic{block()};
  if (is_at_relaxed_block(*in_)) {
    in_->take();
    in_->take();
    return Relaxed{block()};
  }
  refuse_foreign();
  Stmt::Node node;
  if (in_->accept("break")) {
    node = Break{};
  } else if (in_->accept("continue")) {
    node = Continue{};
  } else if (in_->at(";", 1) && in_->accept("retry")) {
    node = Retry{};
  } else if (in_->at(";", 1) && in_->accept("rollback")) {
    node = Rollback{};
    has_met_rollback_ = true;
  } else if (in_->accept("return")) {
    node = Return{in_->at(";") || in_->at("}") ? nullptr : expressions_->expression()};
  } else if (in_->accept("delete")) {
    node = Delete{expressions_->expression()};
  } else {
    node = simple();
  }
  in_->expect_semicolon();
  return node;
}

/// Explains the statements of other languages, and declarations that have strayed into a block.
void StatementParser::refuse_foreign() {
  const Token& first = in_->peek();
  const bool has_bare_operand = in_->at_name(1) || in_->peek(1).kind == TokenKind::Keyword || in_->at("!", 1);
  if (in_->at("else")) in_->fail(first.place, "this `else` has no `if`");
  if (in_->at("||")) in_->fail(first.place, "each branch of `||` is a plain block: `{ ... } || { ... }`");
  refuse_generic_type();
  if (in_->at("goto") && in_->at_name(1))
    in_->fail(first.place, "there is no `goto`; use a loop with `break`");
  if (in_->at("go") && at_function())
    in_->fail(first.place, "a thread is started by `spawn`, as in `spawn f();`");
  if (in_->at("defer") && at_function())
    in_->fail(first.place, "there is no `defer`; put the call at the end, or use `with m { }` for a lock");
  if (in_->at("try") && in_->at("{", 1))
    in_->fail(first.place, "there is no `try`; `with m { }` always releases `m`");
  if ((in_->at("assert") || in_->at("assume") || in_->at("await")) && has_bare_operand) {
    in_->fail(first.place, fmt::format("`{0}` needs parentheses: `{0}(condition);`", first.text));
  }
  const bool is_property =
      (in_->at("invariant") || in_->at("sometimes") || in_->at("ltl")) && has_bare_operand;
  const bool is_thread = in_->at("thread") && in_->at("{", 2);
  if (in_->at("const") || in_->at("enum") || in_->at("struct") || is_property || is_thread ||
      (at_function() && !expressions_->at_idle_call())) {
    in_->fail(first.place, "this declaration belongs outside all blocks; is a `}` missing before it?");
  }
}

void StatementParser::refuse_generic_type() {
  if (!in_->at_name() || !in_->at("<", 1) || expressions_->at_generic()) return;
  const std::size_t end = 2 + expressions_->type_length(2);
  if (in_->at(",", end) || (in_->at(">", end) && in_->at_name(end + 1))) {
    in_->fail(in_->peek().place,
              "there is no such generic type; the collections are `list<int>`, `set<int>`, `bag<int>` and "
              "`map<int, int>`");
  }
}

Stmt::Node StatementParser::simple() {
  if (at_declaration()) return Declare{variables()};
  ExprPtr target = expressions_->target();
  const auto* sign = std::ranges::find(assignment_signs, in_->peek().text, &AssignmentSign::symbol);
  if (sign == assignment_signs.end()) return Evaluate{std::move(target)};
  in_->take();
  ExprPtr value = expressions_->target();
  if (in_->at("=")) {
    in_->fail(
        in_->peek().place,
        "an assignment is a statement, and has no value; write one after the other, as in `y = 0; x = y;`");
  }
  return Assign{.target = std::move(target), .op = sign->op, .value = std::move(value)};
}

std::vector<StmtPtr> StatementParser::simple_list(std::string_view end) {
  std::vector<StmtPtr> list;
  while (list.empty() ? !in_->at(end) : in_->accept(",")) {
    const Place start = in_->peek().place;
    list.push_back(make(start, simple()));
  }
  in_->expect(end);
  return list;
}

Stmt::Node StatementParser::blocks() {
  StmtPtr first = block();
  if (!in_->at("||")) return std::move(first->node);
  Parallel node;
  node.branches.push_back(std::move(first));
  while (in_->accept("||")) node.branches.push_back(block());
  return node;
}

If StatementParser::conditional() {
  If node;
  while (in_->at("if")) {
    const Place start = in_->take().place;
    ExprPtr condition = expressions_->parenthesised();
    const Place header = in_->since(start);
    node.arms.push_back({.header = header, .condition = std::move(condition), .body = body()});
    if (!in_->accept("else")) return node;
  }
  node.otherwise = statement();
  return node;
}

Loop StatementParser::while_loop() {
  const Place start = in_->take().place;
  Loop node{.condition = expressions_->parenthesised()};
  node.header = in_->since(start);
  node.body = statement();
  return node;
}

Loop StatementParser::do_loop() {
  in_->take();
  Loop node{.body = body(), .tests_first = false};
  const Place start = in_->peek().place;
  in_->expect("while");
  node.condition = expressions_->parenthesised();
  node.header = in_->since(start);
  in_->expect_semicolon();
  return node;
}

Stmt::Node StatementParser::for_loop() {
  const Place start = in_->take().place;
  in_->expect("(");
  if (expressions_->at_counter()) {
    CountedLoop node{.counter = expressions_->counter()};
    in_->expect(")");
    node.header = in_->since(start);
    node.body = statement();
    return node;
  }
  Loop node{.start = simple_list(";")};
  if (!in_->at(";")) node.condition = expressions_->expression();
  in_->expect(";");
  if (at_declaration()) in_->fail(in_->peek().place, "the last part of a `for` cannot declare a variable");
  node.step = simple_list(")");
  node.header = in_->since(start);
  node.body = statement();
  return node;
}

/// `case` and `default` may also be the names of variables.
bool StatementParser::at_case_label() const {
  if (in_->at("default")) return in_->at(":", 1);
  return in_->at("case") &&
         (in_->peek(1).kind != TokenKind::Symbol || in_->at("(", 1) || in_->at("-", 1) || in_->at("~", 1));
}

void StatementParser::case_label(Switch& node) {
  const Token& word = in_->take();
  const bool is_default = word.text == "default";
  if (is_default && std::ranges::any_of(node.cases, &Switch::Case::is_default))
    in_->report(word.place, "this `switch` has a `default` already");
  ExprPtr value = is_default ? nullptr : expressions_->expression();
  in_->expect(":");
  if (node.cases.empty() || !std::get<Block>(node.cases.back().body->node).statements.empty())
    node.cases.push_back({.place = word.place});
  Switch::Case& current = node.cases.back();
  current.body = make(in_->previous().place, Block{});
  current.is_default |= is_default;
  if (value) current.values.push_back(std::move(value));
}

/// Parses a statement into the body of a case.
void StatementParser::add_to_case(Stmt& body) {
  std::vector<StmtPtr>& row = std::get<Block>(body.node).statements;
  row.push_back(statement());
  body.place = in_->since(row.front()->place);
  body.last = row.back()->last;
}

Switch StatementParser::selection() {
  const Place start = in_->take().place;
  Switch node{.subject = expressions_->parenthesised()};
  node.header = in_->since(start);
  const bool is_whole = in_->braces([&] {
    if (at_case_label()) {
      case_label(node);
    } else if (!in_->accept(";")) {
      if (node.cases.empty()) in_->fail_expecting("`case` or `default`");
      add_to_case(*node.cases.back().body);
    }
  });
  for (const Switch::Case& each : node.cases) std::get<Block>(each.body->node).is_whole = is_whole;
  return node;
}

With StatementParser::region() {
  const Place start = in_->take().place;
  With node{.mutex = expressions_->expression()};
  if (in_->accept("when")) node.when = expressions_->parenthesised();
  node.header = in_->since(start);
  node.body = block();
  return node;
}

Synchronized StatementParser::monitor() {
  const Place start = in_->take().place;
  Synchronized node{.object = expressions_->parenthesised()};
  node.header = in_->since(start);
  node.body = block();
  return node;
}

Resource StatementParser::resource() {
  in_->take();
  Resource node{.name = in_->take_identifier()};
  in_->expect("in");
  node.body = block();
  return node;
}

Transaction StatementParser::transaction() {
  in_->take();
  Transaction node;
  if (in_->accept("(")) {
    if (in_->accept("!")) {
      in_->expect("WAR");
      node.form = TransactionForm::NoWar;
    } else if (in_->accept("snapshot")) {
      node.form = TransactionForm::Snapshot;
    } else if (in_->accept("read_committed")) {
      node.form = TransactionForm::ReadCommitted;
    } else if (in_->at_name()) {
      node.named_form = expressions_->expression();
      has_met_named_form_ = true;
    } else {
      in_->fail_expecting("`!WAR`, an isolation level such as `read_committed`, or a constant");
    }
    in_->expect(")");
  }
  node.body = block();
  while (in_->at("{", 1) && in_->accept("orelse")) node.alternatives.push_back(block());
  if (in_->at("(", 1) && in_->at("{", 4) && in_->accept("catch")) {
    in_->take();
    node.error = in_->expect_name("a name for the error");
    in_->expect(")");
    node.handler = block();
  } else if (in_->at("catch") && (in_->at("{", 1) || in_->at("{", 5))) {
    in_->fail(in_->peek().place, "write `catch (error) { }`");
  }
  return node;
}

bool StatementParser::at_declaration() const {
  if (in_->at("volatile") || expressions_->at_builtin_type()) return true;
  if (!in_->at_name() || expressions_->at_idle_call()) return false;
  if (expressions_->at_generic())
    return expressions_->type_length() > 0 && in_->at_name(expressions_->type_length());

  const bool is_pointer = in_->at("*", 1) && in_->at_name(2) && (in_->at("=", 3) || in_->at(";", 3));
  return in_->at_name(1) || (in_->at("[", 1) && in_->at("]", 2)) || is_pointer;
}

bool StatementParser::at_function() const {
  const std::size_t name = expressions_->type_length();
  return name > 0 && in_->at_name(name) && in_->at("(", name + 1);
}

Identifier StatementParser::variable_name() {
  if (in_->at("*") || in_->at("&")) {
    in_->fail(in_->peek().place,
              fmt::format("there are no pointers: a struct's name is a reference type, so leave out the `{}`",
                          in_->peek().text));
  }
  Identifier name = in_->expect_name("a name");
  if (in_->at("[") && in_->at("]", 1)) {
    in_->fail(in_->peek().place,
              fmt::format("a fixed array needs a size, `int {0}[3]`; a heap array is declared `int[] {0}`",
                          name.text));
  }
  return name;
}

std::vector<Variable> StatementParser::variables() {
  refuse_generic_type();
  std::optional<Identifier> queue;
  if ((in_->at("handoff") || in_->at("fifo") || in_->at("hoare")) && in_->at_name(1) && in_->at_name(2))
    queue = in_->take_identifier();
  const bool is_volatile = !in_->at("<", 1) && in_->accept("volatile");
  const TypeName type = expressions_->type_name();
  std::vector<Variable> list;
  while (list.empty() || in_->accept(",")) {
    Variable variable{.type = type, .is_volatile = is_volatile, .queue = queue, .name = variable_name()};
    while (in_->accept("[")) {
      variable.dimensions.push_back(expressions_->expression());
      in_->expect("]");
    }
    if (in_->accept("=")) variable.initialiser = initialiser(variable.dimensions.size());
    list.push_back(std::move(variable));
  }
  return list;
}

Variable StatementParser::parameter() {
  refuse_generic_type();
  Variable variable{.type = expressions_->type_name(), .name = variable_name()};
  if (in_->at("[")) {
    in_->fail(in_->peek().place,
              "a fixed array is not a value, and cannot be passed; use a heap array, `int[] a`");
  }
  return variable;
}

Initialiser StatementParser::initialiser(std::size_t dimensions) {
  const Cursor::Level level(*in_);
  Initialiser result{.place = in_->peek().place};
  if (dimensions > 0 && in_->accept("{")) {
    while (!in_->at("}")) {
      result.elements.push_back(initialiser(dimensions - 1));
      if (!in_->accept(",")) break;
    }
    in_->expect("}");
  } else {
    result.value = expressions_->expression();
  }
  result.place = in_->since(result.place);
  return result;
}

}  // namespace heddle::syntax
