#include "frontend/heddle/compile/lower/routine.hpp"

#include <utility>

namespace heddle::compiler {

using ir::Op;
using ir::Operand;
using syntax::Stmt;

ir::Function RoutineLowering::run() && {
  expressions_.may_be_in_transaction = routine_->is_called_in_transaction;
  if (routine_->may_unwind) {
    expressions_.unwind = [this](Place place) {
      leave_routine(std::vector<Operand>(routine_->result == void_type ? 0 : 1), place);
    };
  }
  receive_parameters();
  expressions_.introduce(*routine_);
  if (routine_->expression != nullptr) {
    expressions_.enter_action();
    code_.emit({.op = Op::Return,
                .in = {expressions_.noted_value(*routine_->expression)},
                .place = routine_->place});
  } else {
    lower_body();
  }
  return std::move(code_).finish(*routine_);
}

void RoutineLowering::receive_parameters() {
  std::vector<Operand> arguments;
  arguments.reserve(routine_->parameters.size());
  for (const Local* parameter : routine_->parameters) {
    const Index slot = code_.allocate(*parameter, routine_->is_branch && parameter->box != no_index);
    code_.begin_scope(slot, 1);
    arguments.push_back(Operand::slot(slot));
  }
  if (routine_->first_member != 0) {
    code_.emit({.op = Op::Add,
                .out = arguments.front().index(),
                .in = {arguments.front(), Operand::constant(routine_->first_member)},
                .place = routine_->place});
  }
  if (routine_->operation != no_index) {
    expressions_.start_action(routine_->place);
    code_.emit({.op = Op::Invoke,
                .id = routine_->operation,
                .in = {arguments.begin() + routine_->ignored, arguments.end()},
                .place = routine_->place});
  }
  for (std::size_t i = 0; i < arguments.size() && !routine_->is_branch; ++i) {
    const Local& parameter = *routine_->parameters[i];
    if (parameter.box == no_index) continue;
    make_box(parameter, {arguments[i]}, parameter.place);
    code_.end_scope_early(arguments[i].index());
  }
}

void RoutineLowering::lower_body() {
  const Place last = routine_->body != nullptr ? routine_->body->last : routine_->place;
  if (routine_->is_atomic) {
    if (routine_->operation != no_index) expressions_.start_action(routine_->place);
    code_.emit({.op = Op::Atomic, .place = routine_->place});
    exits_.push_back({.instruction = {.op = Op::EndAtomic, .place = last}});
    expressions_.enter_action();
  }
  if (routine_->is_synchronized) {
    expressions_.start_action(routine_->place);
    const Address lock = expressions_.monitor(*routine_->parameters.front(), routine_->place);
    code_.emit(ExpressionLowering::at(Op::Lock, lock, routine_->place));
    exits_.push_back(
        {.instruction = ExpressionLowering::at(Op::Unlock, lock, last), .is_action = !routine_->is_atomic});
  }
  if (const Index init = checked_->program.init; init != no_index && routine_ == &checked_->routines[init]) {
    for (const syntax::Expr* text : checked_->setup) {
      const std::size_t mark = code_.mark();
      expressions_.run_sql(*text, nullptr, int_type.value, text->place);
      code_.release(mark);
    }
  }
  for (const Initialisation& late : routine_->initialisations) initialise(late);
  if (routine_->body != nullptr) lower(*routine_->body);
  leave_routine({}, last);
}

void RoutineLowering::initialise(const Initialisation& late) {
  const ir::Variable& variable = checked_->program.variables[late.variable];
  Address target{.variable = late.variable, .place = variable.place};
  if (routine_->has_this) target.object = Operand::slot(code_.slot_of(*routine_->parameters.front()));
  expressions_.start_action(variable.place);
  expressions_.initialise(target, *late.text, variable.dimensions, variable.size);
}

void RoutineLowering::leave_routine(const std::vector<Operand>& result, Place place) {
  leave_blocks(0);
  if (routine_->operation != no_index) {
    start_action_outside_blocks(place);
    code_.emit({.op = Op::Respond, .id = routine_->operation, .in = result, .place = place});
  }
  code_.emit({.op = Op::Return, .in = result, .place = place});
}

void RoutineLowering::start_action_outside_blocks(Place place) {
  if (checked_->program.semantics.granularity == ir::Granularity::Statement) {
    code_.emit({.op = Op::Statement, .place = place});
  }
}

void RoutineLowering::leave_blocks(std::size_t remaining) {
  for (std::size_t open = exits_.size(); open > remaining; --open) {
    const Exit& exit = exits_[open - 1];
    if (exit.is_action) start_action_outside_blocks(exit.instruction.place);
    expressions_.emit_if(exit.condition, exit.instruction);
    if (exit.on_error)
      code_.jump_if(Operand::slot(exit.instruction.out), true, *exit.on_error, exit.instruction.place);
  }
}

void RoutineLowering::leave_blocks_until(std::size_t remaining) {
  leave_blocks(remaining);
  exits_.resize(remaining);
}

void RoutineLowering::lower_block(const Stmt& body, ir::Instruction exit) {
  const bool is_action = (exit.op == Op::Unlock || exit.op == Op::Commit) && !expressions_.is_in_action();
  exit.place = body.last;
  exits_.push_back({.instruction = std::move(exit), .is_action = is_action});
  lower(body);
  leave_blocks_until(exits_.size() - 1);
}

void RoutineLowering::jump_to(Target target, Place place) {
  leave_blocks(target.exits);
  code_.jump(target.label, place);
}

}  // namespace heddle::compiler
