#include "frontend/heddle/compile/lower/expressions.hpp"

#include <ranges>
#include <utility>
#include <variant>

#include "frontend/ir/arithmetic.hpp"

namespace heddle::compiler {

using ir::Op;
using ir::Operand;
using syntax::Expr;

Operand ExpressionLowering::evaluate(const Expr& expr, Index slot) {
  if (const std::optional<std::int32_t> constant = meaning(expr).constant)
    return Operand::constant(*constant);
  const Request request{.expr = &expr, .slot = slot, .mark = code_->mark()};
  return std::visit([&](const auto& node) { return this->lower(node, request); }, expr.node);
}

Operand ExpressionLowering::noted_value(const Expr& expr) {
  noting_ = true;
  const Operand result = value(expr);
  noting_ = false;
  return result;
}

void ExpressionLowering::value_into(const Expr& expr, Index slot) {
  const std::size_t mark = code_->mark();
  const Operand result = evaluate(expr, slot);
  if (result != Operand::slot(slot))
    code_->emit({.op = Op::Move, .out = slot, .in = {result}, .place = expr.place});
  code_->release(mark);
}

void ExpressionLowering::discard(const Expr& expr) {
  const auto* increment = std::get_if<syntax::Increment>(&expr.node);
  if (increment != nullptr && !meaning(*increment->target).is_part) {
    const Op op = increment->op == syntax::BinaryOp::Add ? Op::Add : Op::Subtract;
    update(*increment->target, op, [] { return Operand::constant(1); }, expr.place);
  } else {
    value(expr);
  }
}

void ExpressionLowering::demand(Op op, Operand condition, Place place, Index message) {
  if (condition != Operand::constant(1))
    code_->emit({.op = op, .id = message, .in = {condition}, .place = place});
}

Operand ExpressionLowering::keep(Operand operand, ir::Type type, Place place) {
  if (operand.is_constant || code_->is_temporary(operand.index())) return operand;
  return copy(operand, type, place);
}

void ExpressionLowering::start_action(Place place) {
  if (action_depth_ == 0 && checked_->program.semantics.granularity == ir::Granularity::Statement) {
    code_->emit({.op = Op::Statement, .place = place});
  }
}

/// Frees the operands first, so that a long chain of operators needs only a few temporaries.
Index ExpressionLowering::result_slot(const Request& request) {
  code_->release(request.mark);
  return request.slot != no_index ? request.slot : code_->temporary(meaning(*request.expr).type.value);
}

Operand ExpressionLowering::finish(const Request& request, Op op, std::vector<Operand> operands, Index id) {
  const Index out = result_slot(request);
  code_->emit({.op = op, .out = out, .id = id, .in = std::move(operands), .place = request.expr->place});
  return Operand::slot(out);
}

Operand ExpressionLowering::note(Operand operand, Place place) {
  if (noting_ && !operand.is_constant) code_->emit({.op = Op::Note, .in = {operand}, .place = place});
  return operand;
}

std::vector<Operand> ExpressionLowering::values(std::span<const syntax::ExprPtr> expressions) {
  std::vector<Operand> operands;
  operands.reserve(expressions.size());
  for (const syntax::ExprPtr& expr : expressions) operands.push_back(value(*expr));
  return operands;
}

/// The object of a method comes first. As in Java, `null` fails once the others are evaluated.
std::vector<Operand> ExpressionLowering::arguments(const syntax::Call& call, const Request& request) {
  std::vector<Operand> operands;
  if (const Local* self = meaning(*request.expr).self)
    operands.push_back(Operand::slot(code_->slot_of(*self)));
  if (call.receiver) operands.push_back(value(*call.receiver));
  for (const syntax::ExprPtr& argument : call.arguments) operands.push_back(value(*argument));
  if (call.receiver) {
    const Place place = request.expr->place;
    const Label exists = code_->label();
    code_->jump_if(compute(Op::NotEqual, operands.front(), Operand::constant(0), bool_type.value, place),
                   true, exists, place);
    // Length is the instruction that needs an object and touches none of its fields.
    code_->emit({.op = Op::Length,
                 .out = code_->temporary(int_type.value),
                 .id = meaning(*call.receiver).type.value.index,
                 .in = {operands.front()},
                 .place = place});
    code_->bind(exists);
  }
  return operands;
}

Operand ExpressionLowering::compute(Op op, Operand left, Operand right, ir::Type type, Place place) {
  if (left.is_constant && right.is_constant) {
    if (const std::optional result = ir::compute(op, left.value, right.value))
      return Operand::constant(*result);
  }
  const Index out = code_->temporary(type);
  code_->emit({.op = op, .out = out, .in = {left, right}, .place = place});
  return Operand::slot(out);
}

Operand ExpressionLowering::lower(const syntax::IntLiteral& node, const Request&) {
  return Operand::constant(node.value);
}
Operand ExpressionLowering::lower(const syntax::BoolLiteral& node, const Request&) {
  return Operand::constant(node.value ? 1 : 0);
}
Operand ExpressionLowering::lower(const syntax::NullLiteral&, const Request&) { return Operand::constant(0); }

Operand ExpressionLowering::lower(const syntax::StringLiteral&, const Request&) { return {}; }

Operand ExpressionLowering::lower(const syntax::Name&, const Request& request) { return read(request); }
Operand ExpressionLowering::lower(const syntax::Index&, const Request& request) {
  return meaning(*request.expr).is_part ? read_part(request) : read(request);
}

Operand ExpressionLowering::lower(const syntax::Unary& node, const Request& request) {
  return finish(request, instruction_for(node.op).value_or(Op::Move), {value(*node.operand)});
}

Operand ExpressionLowering::lower(const syntax::Binary& node, const Request& request) {
  const ir::Type type = meaning(*node.left).type.value;
  if (const std::optional op = type.is_value() ? instruction_on_values(node.op) : std::nullopt)
    return finish(request, *op, {value(*node.left), value(*node.right)}, type.index);
  const std::optional<Op> op = instruction_for(node.op);
  return op ? finish(request, *op, {value(*node.left), value(*node.right)}) : truth_value(request);
}

Operand ExpressionLowering::lower(const syntax::Conditional& node, const Request& request) {
  const Index out = result_slot(request);
  const Label otherwise = code_->label();
  const Label end = code_->label();
  branch(*node.condition, false, otherwise);
  value_into(*node.then, out);
  code_->jump(end, request.expr->place);
  code_->bind(otherwise);
  value_into(*node.otherwise, out);
  code_->bind(end);
  return Operand::slot(out);
}

Operand ExpressionLowering::lower(const syntax::Increment& node, const Request& request) {
  if (meaning(*node.target).is_part) return increment_part(node, request.expr->place);
  // The requested slot may be the target itself, or one of its indices.
  const Index out = code_->temporary(int_type.value);
  const std::size_t mark = code_->mark();
  const Address target = address(*node.target);
  const Index changed = node.prefix ? out : code_->temporary(int_type.value);
  load(target, out);
  code_->emit({.op = node.op == syntax::BinaryOp::Add ? Op::Add : Op::Subtract,
               .out = changed,
               .in = {Operand::slot(out), Operand::constant(1)},
               .place = request.expr->place});
  store(target, Operand::slot(changed));
  code_->release(mark);
  return Operand::slot(out);
}

Operand ExpressionLowering::lower(const syntax::Member& node, const Request& request) {
  if (meaning(*request.expr).variable != no_index) return read(request);
  if (meaning(*request.expr).is_part) return read_part(request);
  const Meaning& array = meaning(*node.object);
  if (array.rank == 0 && ir::channel_type_of(checked_->program, array.type.value) != no_index) {
    Address asked = channel(*node.object);
    asked.place = request.expr->place;
    return note(ask(Op::Pending, asked, int_type.value, false), asked.place);
  }
  if (array.rank == 0) {
    return note(finish(request, array.type.value.is_value() ? Op::Size : Op::Length, {value(*node.object)},
                       array.type.value.index),
                request.expr->place);
  }
  const Path row = path(*node.object);
  resolve(row);
  code_->release(request.mark);
  return Operand::constant(static_cast<std::int32_t>(dimensions(row)[row.indices.size()]));
}

Operand ExpressionLowering::lower(const syntax::Call& node, const Request& request) {
  const Meaning& call = meaning(*request.expr);
  if (call.method) return call_method(*call.method, node, request);
  if (call.builtin) return operation(*call.builtin, node, request);
  const Routine& callee = checked_->routines[call.function];
  const Place place = request.expr->place;
  Operand result;
  if (callee.result == void_type) {
    code_->emit({.op = Op::Call, .id = call.function, .in = arguments(node, request), .place = place});
  } else {
    // A call that fails must leave the variable as it was.
    const Request made{request.expr, callee.may_unwind ? no_index : request.slot, request.mark};
    result = finish(made, Op::Call, arguments(node, request), call.function);
  }
  if (callee.may_unwind) leave_if_failed(place);
  if (!callee.is_atomic || callee.operation != no_index) start_action(place);
  return note(result, place);
}

Operand ExpressionLowering::lower(const syntax::Spawn& node, const Request& request) {
  return finish(request, Op::Spawn, arguments(node.call, request), meaning(*request.expr).function);
}

Operand ExpressionLowering::lower(const syntax::NewObject& node, const Request& request) {
  const Index shape = meaning(*request.expr).type.value.index;
  std::vector<Index> initialisers;
  for (const Index field :
       checked_->program.shapes[shape].variables | std::views::drop(node.arguments.size())) {
    const auto found = checked_->field_initialisers.find(field);
    if (found != checked_->field_initialisers.end()) initialisers.push_back(found->second);
  }
  Request made = request;
  if (!initialisers.empty()) made.slot = no_index;
  const Operand object = finish(made, Op::New, values(node.arguments), shape);
  for (const Index routine : initialisers) {
    code_->emit({.op = Op::Call, .id = routine, .in = {object}, .place = request.expr->place});
    if (checked_->routines[routine].may_unwind) leave_if_failed(request.expr->place);
    start_action(request.expr->place);
  }
  return object;
}

Operand ExpressionLowering::lower(const syntax::NewArray& node, const Request& request) {
  return finish(request, Op::NewArray, {value(*node.length)}, meaning(*request.expr).type.value.index);
}

/// The value of an expression that is lowered to jumps.
Operand ExpressionLowering::truth_value(const Request& request) {
  const Place place = request.expr->place;
  const Label fails = code_->label();
  const Label end = code_->label();
  branch(*request.expr, false, fails);
  const Operand result = finish(request, Op::Move, {Operand::constant(1)});
  code_->jump(end, place);
  code_->bind(fails);
  code_->emit({.op = Op::Move, .out = result.index(), .in = {Operand::constant(0)}, .place = place});
  code_->bind(end);
  return result;
}

void ExpressionLowering::branch(const Expr& condition, bool when, Label label) {
  const std::size_t mark = code_->mark();
  const bool varies = !meaning(condition).constant;
  const auto* negation = std::get_if<syntax::Unary>(&condition.node);
  const auto* binary = std::get_if<syntax::Binary>(&condition.node);
  if (varies && negation != nullptr) {
    branch(*negation->operand, !when, label);
  } else if (varies && binary != nullptr && !instruction_for(binary->op)) {
    branch(*binary, when, label);
  } else if (const auto* quantifier = std::get_if<syntax::Quantifier>(&condition.node)) {
    branch(*quantifier, condition.place, when, label);
  } else {
    code_->jump_if(value(condition), when, label, condition.place);
  }
  code_->release(mark);
}

void ExpressionLowering::jump_by_value(Operand operand, std::span<const Target> targets, Label otherwise,
                                       Place place) {
  constexpr std::size_t most_in_turn = 16;
  const auto jump_if = [&](Op comparison, const Target& target) {
    const std::size_t mark = code_->mark();
    code_->jump_if(compute(comparison, operand, Operand::constant(target.first), bool_type.value, place),
                   true, target.second, place);
    code_->release(mark);
  };
  while (targets.size() > most_in_turn) {
    const std::size_t half = targets.size() / 2;
    const Label lower = code_->label();
    jump_if(Op::Less, {targets[half].first, lower});
    jump_by_value(operand, targets.subspan(half), otherwise, place);
    code_->bind(lower);
    targets = targets.first(half);
  }
  for (const Target& target : targets) jump_if(Op::Equal, target);
  code_->jump(otherwise, place);
}

void ExpressionLowering::branch(const syntax::Binary& connective, bool when, Label label) {
  // Short circuit: one value of the left operand decides the result.
  const bool settling = connective.op == syntax::BinaryOp::LogicalOr;
  const bool settled = connective.op != syntax::BinaryOp::LogicalAnd;
  const Label skip = code_->label();
  branch(*connective.left, settling, settled == when ? label : skip);
  branch(*connective.right, when, label);
  code_->bind(skip);
}

}  // namespace heddle::compiler
