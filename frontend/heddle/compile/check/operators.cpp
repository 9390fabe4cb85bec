#include "frontend/heddle/compile/check/rules.hpp"
#include "frontend/ir/arithmetic.hpp"

namespace heddle::compiler {
namespace {

using syntax::BinaryOp;
using syntax::UnaryOp;

/// An operand may be a `bool` or a formula.
Type require_proposition(Context& context, const syntax::Expr& expr, Type type, std::string_view symbol) {
  if (type == formula_type || type == bool_type || type.is_error()) return type;
  require_fit(context, expr, type, bool_type, fmt::format("an operand of `{}`", symbol));
  return error_type;
}

Type check_proposition(Context& context, const syntax::Expr& expr, std::string_view symbol) {
  return require_proposition(context, expr, check_value(context, expr), symbol);
}

Meaning check_connective(Context& context, const syntax::Binary& node) {
  const Type left = check_value(context, *node.left);
  if (node.op == BinaryOp::Implies && left.is(ir::TypeKind::Reference))
    return {context.error(node.symbol.place, "write `.` to reach a field; `->` is implication")};
  const bool is_left_wrong = require_proposition(context, *node.left, left, node.symbol.text).is_error();
  const Type right = check_proposition(context, *node.right, node.symbol.text);
  if (is_left_wrong || right.is_error()) return {};
  if (left == formula_type || right == formula_type || node.op == BinaryOp::Until ||
      node.op == BinaryOp::LeadsTo) {
    return {formula_type};
  }
  const std::optional<std::int32_t> first = context.checked[*node.left].constant;
  if (!first) return {bool_type};
  const bool decides = (*first != 0) == (node.op == BinaryOp::LogicalOr);
  if (decides) return {.type = bool_type, .constant = node.op == BinaryOp::LogicalAnd ? 0 : 1};
  return {.type = bool_type, .constant = context.checked[*node.right].constant};
}

/// The type of an operation that evaluates both operands, or an error.
Type result_type(Context& context, const syntax::Binary& node, ir::Op op, Type left, Type right) {
  const std::string& symbol = node.symbol.text;
  if (op == ir::Op::Equal || op == ir::Op::NotEqual) {
    if (left != formula_type && (fits(left, right) || fits(right, left))) return bool_type;
    return context.error(node.symbol.place, "`{}` cannot compare {} with {}", symbol, context.describe(left),
                         context.describe(right));
  }
  const bool is_bitwise = op == ir::Op::And || op == ir::Op::Or || op == ir::Op::Xor;
  const bool is_order = op >= ir::Op::Less && op <= ir::Op::GreaterEqual;
  if (left == int_type && right == int_type) return is_order ? bool_type : int_type;
  if (is_bitwise && left == bool_type && right == bool_type) return bool_type;
  if (const Type ids = left.is(ir::TypeKind::Symmetric) ? left : right; ids.is(ir::TypeKind::Symmetric)) {
    return context.error(node.symbol.place,
                         "the values of `{}` are interchangeable, so they allow only `==` and `!=`",
                         context.spell(ids));
  }
  std::string_view hint;
  if (is_order && left == bool_type) hint = "; for `a < b < c`, write `a < b && b < c`";
  if (is_order && left.is(ir::TypeKind::Enum)) hint = "; enums compare only with `==` and `!=`";
  if (is_order && left.is(ir::TypeKind::Channel)) hint = "; to send a message, write `send(c, message)`";
  if (is_bitwise && right == bool_type) hint = "; a comparison binds tighter, so are parentheses missing?";
  return context.error(node.symbol.place, "`{}` needs two `int`s{}, not {} and {}{}", symbol,
                       is_bitwise ? " or two `bool`s" : "", context.describe(left), context.describe(right),
                       hint);
}

}  // namespace

Meaning check_operator(Context& context, const syntax::Unary& node) {
  const std::optional<ir::Op> op = instruction_for(node.op);
  if (!op) {
    check_proposition(context, *node.operand, node.op == UnaryOp::Always ? "always" : "eventually");
    return {formula_type};
  }
  Type type;
  if (node.op == UnaryOp::LogicalNot) {
    type = check_proposition(context, *node.operand, "!");
  } else {
    type = check_value(context, *node.operand);
    require_fit(context, *node.operand, type, int_type,
                node.op == UnaryOp::Negate ? "the operand of `-`" : "the operand of `~`");
    if (type != int_type) return {};
  }
  const std::optional<std::int32_t> operand = context.checked[*node.operand].constant;
  return {.type = type, .constant = operand ? ir::compute(*op, *operand, 0) : std::nullopt};
}

Meaning check_operator(Context& context, const syntax::Binary& node) {
  const std::optional<ir::Op> op = instruction_for(node.op);
  if (!op) return check_connective(context, node);
  const auto [left, right] = check_pair(context, *node.left, *node.right);
  if (left.is_error() || right.is_error()) return {};
  if ((left.value.is_value() || right.value.is_value()) && op != ir::Op::Equal && op != ir::Op::NotEqual)
    return check_operator_on_values(context, node.op, node.symbol.place, context.checked[*node.left],
                                    context.checked[*node.right]);
  const std::optional<std::int32_t> a = context.checked[*node.left].constant;
  const std::optional<std::int32_t> b = context.checked[*node.right].constant;
  return {.type = result_type(context, node, *op, left, right),
          .constant = a && b ? ir::compute(*op, *a, *b) : std::nullopt};
}

Meaning check_operator(Context& context, const syntax::Conditional& node) {
  const Type condition = check_value(context, *node.condition);
  require_fit(context, *node.condition, condition, bool_type, "a condition");
  const auto [then, otherwise] = check_pair(context, *node.then, *node.otherwise);
  if (condition != bool_type || then.is_error() || otherwise.is_error()) return {};
  if (then == formula_type || otherwise == formula_type) {
    return {context.error(node.then->place,
                          "`?:` cannot hold a temporal formula; write `(c -> p) && (!c -> q)`")};
  }
  if (!fits(then, otherwise) && !fits(otherwise, then)) {
    return {context.error(node.otherwise->place,
                          "both sides of `?:` must have one type, but they are {} and {}",
                          context.describe(then), context.describe(otherwise))};
  }
  Meaning result{then == null_type ? otherwise : then};
  if (const std::optional<std::int32_t> taken = context.checked[*node.condition].constant) {
    result.constant = context.checked[*taken != 0 ? *node.then : *node.otherwise].constant;
  }
  return result;
}

}  // namespace heddle::compiler
