#include "frontend/heddle/compile/lower/expressions.hpp"

#include <utility>
#include <variant>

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
  if (const auto* increment = std::get_if<syntax::Increment>(&expr.node)) {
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
  const Index copy = code_->temporary(type);
  code_->emit({.op = Op::Move, .out = copy, .in = {operand}, .place = place});
  return Operand::slot(copy);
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
  if (noting_) code_->emit({.op = Op::Note, .in = {operand}, .place = place});
  return operand;
}

std::vector<Operand> ExpressionLowering::values(std::span<const syntax::ExprPtr> expressions) {
  std::vector<Operand> operands;
  operands.reserve(expressions.size());
  for (const syntax::ExprPtr& expr : expressions) operands.push_back(value(*expr));
  return operands;
}

Operand ExpressionLowering::lower(const syntax::IntLiteral& node, const Request&) {
  return Operand::constant(node.value);
}
Operand ExpressionLowering::lower(const syntax::BoolLiteral& node, const Request&) {
  return Operand::constant(node.value ? 1 : 0);
}
Operand ExpressionLowering::lower(const syntax::NullLiteral&, const Request&) { return Operand::constant(0); }

/// Gives the index of the message.
Operand ExpressionLowering::lower(const syntax::StringLiteral& node, const Request&) {
  messages_->push_back(node.value);
  return Operand::constant(static_cast<std::int32_t>(messages_->size() - 1));
}

Operand ExpressionLowering::lower(const syntax::Name&, const Request& request) { return read(request); }
Operand ExpressionLowering::lower(const syntax::Index&, const Request& request) { return read(request); }
Operand ExpressionLowering::lower(const syntax::Quantifier&, const Request& request) {
  return truth_value(request);
}

Operand ExpressionLowering::lower(const syntax::Unary& node, const Request& request) {
  return finish(request, instruction_for(node.op).value_or(Op::Move), {value(*node.operand)});
}

Operand ExpressionLowering::lower(const syntax::Binary& node, const Request& request) {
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
  const Meaning& array = meaning(*node.object);
  if (array.rank == 0) {
    return note(finish(request, Op::Length, {value(*node.object)}, array.type.value.index),
                request.expr->place);
  }
  const Path row = path(*node.object);
  resolve(row);
  code_->release(request.mark);
  return Operand::constant(static_cast<std::int32_t>(dimensions(row)[row.indices.size()]));
}

Operand ExpressionLowering::lower(const syntax::Call& node, const Request& request) {
  const Meaning& call = meaning(*request.expr);
  if (call.builtin) return operation(*call.builtin, node, request);
  const Routine& callee = checked_->routines[call.function];
  const Place place = request.expr->place;
  Operand result;
  if (callee.result == void_type) {
    code_->emit({.op = Op::Call, .id = call.function, .in = values(node.arguments), .place = place});
  } else {
    result = finish(request, Op::Call, values(node.arguments), call.function);
  }
  if (!callee.is_atomic || callee.operation != no_index) start_action(place);
  return note(result, place);
}

Operand ExpressionLowering::lower(const syntax::Spawn& node, const Request& request) {
  return finish(request, Op::Spawn, values(node.call.arguments), meaning(*request.expr).function);
}

Operand ExpressionLowering::lower(const syntax::NewObject& node, const Request& request) {
  return finish(request, Op::New, values(node.arguments), meaning(*request.expr).type.value.index);
}

Operand ExpressionLowering::lower(const syntax::NewArray& node, const Request& request) {
  return finish(request, Op::NewArray, {value(*node.length)}, meaning(*request.expr).type.value.index);
}

Operand ExpressionLowering::lower(const syntax::ChooseRange& node, const Request& request) {
  return finish(request, Op::Choose, {value(*node.low), value(*node.high)});
}

Operand ExpressionLowering::lower(const syntax::ChooseType&, const Request& request) {
  const Type type = meaning(*request.expr).type;
  const std::size_t choices = type == bool_type ? 2 : checked_->program.enums[type.value.index].values.size();
  return finish(request, Op::Choose,
                {Operand::constant(0), Operand::constant(static_cast<std::int32_t>(choices) - 1)});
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

void ExpressionLowering::branch(const syntax::Binary& connective, bool when, Label label) {
  // Short circuit: one value of the left operand decides the result.
  const bool settling = connective.op == syntax::BinaryOp::LogicalOr;
  const bool settled = connective.op != syntax::BinaryOp::LogicalAnd;
  const Label skip = code_->label();
  branch(*connective.left, settling, settled == when ? label : skip);
  branch(*connective.right, when, label);
  code_->bind(skip);
}

void ExpressionLowering::branch(const syntax::Quantifier& quantifier, Place place, bool when, Label label) {
  // One round can make `exists` true, or `forall` false. Otherwise the loop runs out.
  const bool settled = !quantifier.universal;
  const Label skip = code_->label();
  count(quantifier.counter, place, false,
        [&](Label) { branch(*quantifier.body, settled, settled == when ? label : skip); });
  if (settled != when) code_->jump(label, place);
  code_->bind(skip);
}

void ExpressionLowering::count(const syntax::Counter& counter, Place place, bool rounds_are_actions,
                               const std::function<void(Label)>& body) {
  const std::size_t mark = code_->mark();
  const std::size_t scopes = code_->open_scopes();
  const Operand bound = keep(value(*counter.bound), int_type.value, place);
  const Index slot = code_->allocate(*checked_->declared.at(&counter.name), false);
  const Operand current = Operand::slot(slot);
  code_->emit({.op = Op::Move, .out = slot, .in = {Operand::constant(0)}, .place = place});
  code_->begin_scope(slot, 1);

  const Label next = code_->label();
  const Label end = code_->label();
  const Index top = code_->here();
  if (rounds_are_actions) start_action(place);
  const std::size_t before_test = code_->mark();
  const Index goes_on = code_->temporary(bool_type.value);
  code_->emit({.op = Op::Less, .out = goes_on, .in = {current, bound}, .place = place});
  code_->jump_if(Operand::slot(goes_on), false, end, place);
  code_->release(before_test);
  note(current, counter.name.place);
  body(next);
  code_->bind(next);
  code_->emit({.op = Op::Add, .out = slot, .in = {current, Operand::constant(1)}, .place = place});
  code_->jump_back(Op::Repeat, top, place);
  code_->close_scopes(scopes);
  code_->bind(end);
  code_->release(mark);
}

}  // namespace heddle::compiler
