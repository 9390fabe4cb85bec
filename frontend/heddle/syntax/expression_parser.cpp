#include "frontend/heddle/syntax/expression_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <memory>
#include <utility>

#include "frontend/heddle/syntax/parse.hpp"

namespace heddle::syntax {
namespace {

struct Operator {
  std::string_view symbol;
  BinaryOp op;
  int precedence;
  bool temporal = false;  ///< These also group to the right.
};

constexpr int conditional_precedence = 3;
constexpr int atom_precedence = 7;  // What `always` and `eventually` take as their operand.

constexpr auto operators = std::to_array<Operator>({
    {"leadsto", BinaryOp::LeadsTo, 1, true},
    {"->", BinaryOp::Implies, 2, true},
    {"||", BinaryOp::LogicalOr, 4},
    {"&&", BinaryOp::LogicalAnd, 5},
    {"until", BinaryOp::Until, 6, true},
    {"|", BinaryOp::BitOr, 7},
    {"^", BinaryOp::BitXor, 8},
    {"&", BinaryOp::BitAnd, 9},
    {"==", BinaryOp::Equal, 10},
    {"!=", BinaryOp::NotEqual, 10},
    {"<", BinaryOp::Less, 11},
    {"<=", BinaryOp::LessEqual, 11},
    {">", BinaryOp::Greater, 11},
    {">=", BinaryOp::GreaterEqual, 11},
    {"<<", BinaryOp::ShiftLeft, 12},
    {">>", BinaryOp::ShiftRight, 12},
    {"+", BinaryOp::Add, 13},
    {"-", BinaryOp::Subtract, 13},
    {"*", BinaryOp::Multiply, 14},
    {"/", BinaryOp::Divide, 14},
    {"%", BinaryOp::Remainder, 14},
});

std::string unquote(std::string_view quoted) {
  std::string text;
  bool escaped = false;
  for (const char c : quoted.substr(1, quoted.size() - 2)) {
    if (escaped && c != '"' && c != '\\') text += '\\';
    escaped = c == '\\' && !escaped;
    if (!escaped) text += c;
  }
  return text;
}

BinaryOp direction(const Token& token) { return token.text == "++" ? BinaryOp::Add : BinaryOp::Subtract; }

}  // namespace

ExprPtr ExpressionParser::expression() {
  temporal_ = Temporal::None;
  return value();
}

ExprPtr ExpressionParser::target() {
  temporal_ = Temporal::None;
  return binary(0);
}

ExprPtr ExpressionParser::formula() {
  temporal_ = Temporal::All;
  ExprPtr result = value();
  temporal_ = Temporal::None;
  return result;
}

ExprPtr ExpressionParser::parenthesised() {
  in_->expect("(");
  ExprPtr inner = expression();
  in_->expect(")");
  return inner;
}

Counter ExpressionParser::counter() {
  if (in_->at("int")) in_->report(in_->take().place, "a counter needs no type: write `(i : N)`");
  Identifier name = in_->expect_name("the name of a counter");
  in_->expect(":");
  ExprPtr bound = value();
  if (in_->at("..")) in_->fail(in_->peek().place, "a counter runs from 0 to `N - 1`, and is written `i : N`");
  return {.name = std::move(name), .bound = std::move(bound)};
}

bool ExpressionParser::at_builtin_type() const {
  return in_->at("int") || in_->at("bool") || in_->at("void") || in_->at("thread");
}

TypeName ExpressionParser::type_name() {
  TypeName type{.base = at_builtin_type() ? in_->take_identifier() : in_->expect_name("a type")};
  while (in_->at("[") && in_->at("]", 1)) {
    if (++type.brackets > max_nesting) {
      in_->fail(type.base.place,
                fmt::format("this type is nested too deeply: the limit is {} levels", max_nesting));
    }
    in_->take();
    in_->take();
  }
  return type;
}

ExprPtr ExpressionParser::make(Place start, Expr::Node node) {
  // Its operands are those earlier expressions without a parent that lie inside its text.
  std::uint32_t height = 0;
  for (; !roots_.empty() && roots_.back().begin >= start.begin; roots_.pop_back()) {
    height = std::max(height, roots_.back().height + 1);
  }
  if (height > max_operator_chain) {
    in_->fail(start, fmt::format("this expression is too long: the limit is {} operators in a chain",
                                 max_operator_chain));
  }
  roots_.push_back({.begin = start.begin, .height = height});
  return std::make_unique<Expr>(Expr{.place = in_->since(start), .id = count_++, .node = std::move(node)});
}

ExprPtr ExpressionParser::value() {
  ExprPtr result = binary(0);
  if (in_->at("=")) {
    in_->fail(in_->peek().place, "an assignment is a statement, and has no value; to compare, write `==`");
  }
  return result;
}

ExprPtr ExpressionParser::binary(int loosest) {
  ExprPtr left = unary();
  while (true) {
    if (in_->at("?") && loosest <= conditional_precedence) {
      left = conditional(std::move(left));
      continue;
    }
    const auto* found = std::ranges::find(operators, in_->peek().text, &Operator::symbol);
    if (found == operators.end() || found->precedence < loosest) return left;
    if (found->temporal && temporal_ != Temporal::All) return left;
    const Cursor::Level level(*in_);
    const Place start = left->place;
    Binary node{.op = found->op, .symbol = in_->take_identifier(), .left = std::move(left)};
    node.right = binary(found->temporal ? found->precedence : found->precedence + 1);
    left = make(start, std::move(node));
  }
}

ExprPtr ExpressionParser::conditional(ExprPtr condition) {
  const Cursor::Level level(*in_);
  const Place start = condition->place;
  Conditional node{.condition = std::move(condition)};
  in_->expect("?");
  node.then = value();
  in_->expect(":");
  node.otherwise = binary(conditional_precedence);
  return make(start, std::move(node));
}

bool ExpressionParser::at_temporal_prefix() const {
  if (temporal_ == Temporal::None || (!in_->at("always") && !in_->at("eventually"))) return false;
  // Without an operand, the word is a variable.
  if (in_->peek(1).kind != TokenKind::Symbol) return !in_->at("until", 1) && !in_->at("leadsto", 1);
  return in_->at("(", 1) || in_->at("!", 1) || in_->at("-", 1) || in_->at("~", 1);
}

ExprPtr ExpressionParser::unary() {
  const Cursor::Level level(*in_);
  const Place start = in_->peek().place;
  if (at_temporal_prefix()) {
    const UnaryOp op = in_->take().text == "always" ? UnaryOp::Always : UnaryOp::Eventually;
    return make(start, Unary{.op = op, .operand = binary(atom_precedence)});
  }
  if (in_->at("++") || in_->at("--")) {
    const BinaryOp op = direction(in_->take());
    return make(start, Increment{.target = unary(), .op = op, .prefix = true});
  }
  UnaryOp op = UnaryOp::Negate;
  if (in_->accept("!")) {
    op = UnaryOp::LogicalNot;
  } else if (in_->accept("~")) {
    op = UnaryOp::Complement;
  } else if (!in_->accept("-")) {
    return postfix(primary());
  } else if (in_->peek().kind == TokenKind::Number) {
    return number(start, true);  // The least `int` has no positive counterpart.
  }
  return make(start, Unary{.op = op, .operand = unary()});
}

ExprPtr ExpressionParser::postfix(ExprPtr operand) {
  const Place start = operand->place;
  while (true) {
    if (in_->accept(".")) {
      Identifier field = in_->expect_name("the name of a field");
      if (in_->at("(")) {
        in_->fail(field.place,
                  fmt::format("there are no methods: write `{0}(p)`, not `p.{0}()`", field.text));
      }
      operand = make(start, Member{.object = std::move(operand), .field = std::move(field)});
    } else if (in_->accept("[")) {
      Index node{.array = std::move(operand), .index = value()};
      in_->expect("]");
      operand = make(start, std::move(node));
    } else if (in_->at("++") || in_->at("--")) {
      const BinaryOp op = direction(in_->take());
      operand = make(start, Increment{.target = std::move(operand), .op = op});
    } else {
      return operand;
    }
  }
}

ExprPtr ExpressionParser::primary() {
  const Place start = in_->peek().place;
  if (in_->at_name()) return named();
  if (in_->peek().kind == TokenKind::Number) return number(start, false);
  if (in_->peek().kind == TokenKind::String) return make(start, StringLiteral{unquote(in_->take().text)});
  if (in_->at("(")) return group();
  if (in_->at("new")) return allocation();
  if (in_->accept("true")) return make(start, BoolLiteral{true});
  if (in_->accept("false")) return make(start, BoolLiteral{false});
  if (in_->accept("null")) return make(start, NullLiteral{});
  if (in_->accept("spawn")) return make(start, Spawn{call()});
  if (in_->at("&") || in_->at("*")) {
    in_->fail(start, fmt::format("there are no pointers: leave out the `{}`", in_->peek().text));
  }
  in_->fail_expecting("an expression");
}

ExprPtr ExpressionParser::group() {
  const Place start = in_->take().place;
  if (at_builtin_type()) in_->fail(start, "there are no casts; `b ? 1 : 0` and `n != 0` convert");
  const Temporal outer = temporal_;
  if (outer == Temporal::Prefix) temporal_ = Temporal::All;
  ExprPtr inner = value();
  temporal_ = outer;
  in_->expect(")");
  inner->place = in_->since(start);
  return inner;
}

ExprPtr ExpressionParser::number(Place start, bool negative) {
  const Token& token = in_->take();
  const bool hexadecimal = token.text.starts_with("0x") || token.text.starts_with("0X");
  const std::string_view digits = token.text.substr(hexadecimal ? 2 : 0);
  std::int64_t magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude, hexadecimal ? 16 : 10);
  const std::int64_t largest = std::int64_t{std::numeric_limits<std::int32_t>::max()} + (negative ? 1 : 0);
  if (end != digits.end() || digits.empty()) {
    in_->fail(token.place, fmt::format("`{:.40}` is not a whole number", token.text));
  }
  if (error != std::errc{} || magnitude > largest) {
    in_->fail(token.place, "this number does not fit an `int`, which runs from -2147483648 to 2147483647");
  }
  if (!hexadecimal && digits.size() > 1 && digits.front() == '0') {
    in_->fail(token.place, "a number may not start with 0, which C and Java read as octal");
  }
  return make(start, IntLiteral{static_cast<std::int32_t>(negative ? -magnitude : magnitude)});
}

ExprPtr ExpressionParser::named() {
  const Place start = in_->peek().place;
  if (!in_->at("(", 1)) return make(start, Name{std::string(in_->take().text)});
  if (in_->at("choose")) return choice();
  if ((in_->at("forall") || in_->at("exists")) && (in_->at(":", 3) || in_->at("int", 2))) return quantifier();
  return make(start, call());
}

ExprPtr ExpressionParser::allocation() {
  const Place start = in_->take().place;
  TypeName type = type_name();
  if (type.brackets == 0 && in_->at("(")) {
    return make(start, NewObject{.type = std::move(type.base), .arguments = arguments()});
  }
  if (type.brackets > 0 || !in_->accept("["))
    in_->fail_expecting("`(arguments)` or `[length]` after the type");
  NewArray node{.element = std::move(type), .length = value()};
  in_->expect("]");
  while (in_->accept("[")) {
    if (!in_->accept("]") || ++node.element.brackets >= max_nesting) {
      in_->fail(in_->previous().place,
                "`new` makes one array at a time: write `new int[n][]`, then make each row");
    }
  }
  return make(start, std::move(node));
}

ExprPtr ExpressionParser::choice() {
  const Place start = in_->take().place;
  in_->expect("(");
  if ((in_->at_name() || at_builtin_type()) && in_->at(")", 1)) {
    ChooseType node{in_->take_identifier()};
    in_->expect(")");
    return make(start, std::move(node));
  }
  ChooseRange node{.low = value()};
  if (!in_->accept("..")) in_->fail_expecting("`..`, as in `choose(0..3)`");
  node.high = value();
  in_->expect(")");
  return make(start, std::move(node));
}

ExprPtr ExpressionParser::quantifier() {
  const Token& word = in_->take();
  in_->expect("(");
  Quantifier node{.universal = word.text == "forall", .counter = counter()};
  in_->expect(")");
  // The body is an expression, so it ends before `until`, `->` and `leadsto`.
  const Temporal outer = temporal_;
  if (outer == Temporal::All) temporal_ = Temporal::Prefix;
  node.body = binary(0);
  temporal_ = outer;
  return make(word.place, std::move(node));
}

Call ExpressionParser::call() {
  Identifier callee = in_->expect_name("the name of a function");
  return {.callee = std::move(callee), .arguments = arguments()};
}

std::vector<ExprPtr> ExpressionParser::arguments() {
  std::vector<ExprPtr> list;
  in_->expect("(");
  if (in_->accept(")")) return list;
  list.push_back(value());
  while (in_->accept(",")) list.push_back(value());
  in_->expect(")");
  return list;
}

}  // namespace heddle::syntax
