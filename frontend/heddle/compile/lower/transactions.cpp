#include <utility>

#include "frontend/heddle/compile/lower/routine.hpp"

namespace heddle::compiler {

using ir::Op;
using ir::Operand;
using syntax::Stmt;

namespace {

ir::Form form_of(syntax::TransactionForm form) {
  switch (form) {
    case syntax::TransactionForm::NoWar: return ir::Form::NoWar;
    case syntax::TransactionForm::Snapshot: return ir::Form::Snapshot;
    case syntax::TransactionForm::ReadCommitted: return ir::Form::ReadCommitted;
    case syntax::TransactionForm::Plain: break;
  }
  return ir::Form::Plain;
}

}  // namespace

void RoutineLowering::lower_database_transaction(const syntax::Transaction& node, const Stmt& stmt,
                                                 sql::Level level) {
  std::vector<ir::Instruction> restoring;
  if (!node.handler) restoring = expressions_.save_locals(stmt);
  const Index top = code_.here();
  const Index error = code_.temporary(int_type.value);
  const Label failed = code_.label();
  const Label end = code_.label();
  code_.emit(
      {.op = Op::SqlBegin,
       .in = {Operand::constant(static_cast<std::int32_t>(level)), Operand::constant(node.handler ? 1 : 0)},
       .place = stmt.place});
  const std::size_t outer = exits_.size();
  exits_.push_back(
      {.instruction = {.op = Op::SqlEnd, .out = error, .place = node.body->last}, .on_error = failed});
  const auto outer_unwind =
      std::exchange(expressions_.unwind, [=, this, next = may_roll_back(*checked_, stmt) ? end : failed](
                                             Place place) { jump_to({next, outer}, place); });
  lower(*node.body);
  jump_to({end, outer}, node.body->last);
  expressions_.unwind = outer_unwind;
  exits_.pop_back();

  code_.bind(failed);
  if (node.handler && code_.is_reachable()) {
    const std::size_t scopes = code_.open_scopes();
    const Index slot = code_.allocate(*checked_->declared.at(&node.error), false);
    code_.emit({.op = Op::Subtract,
                .out = slot,
                .in = {Operand::slot(error), Operand::constant(1)},
                .place = node.body->last});
    code_.begin_scope(slot, 1);
    lower(*node.handler);
    code_.close_scopes(scopes);
  } else {
    // Each new start follows another's commit, so this is no loop that could go on for ever by itself.
    for (const ir::Instruction& each : restoring) code_.emit(each);
    code_.jump_back(Op::Repeat, top, stmt.last);
  }
  code_.bind(end);
}

void RoutineLowering::lower(const syntax::Transaction& node, const Stmt& stmt) {
  const TransactionMeaning meaning = checked_->transactions.at(&node);
  expressions_.start_action(stmt.place);
  if (meaning.uses_sql) {
    lower_database_transaction(node, stmt, meaning.level);
    return;
  }
  const std::size_t outer = enter_idle(stmt);

  code_.emit({.op = Op::Begin,
              .id = static_cast<Index>(form_of(meaning.form)),
              .place = stmt.place,
              .may_retry = checked_->retrying.contains(stmt.place)});
  exits_.push_back(
      {.instruction = {.op = Op::Commit, .place = stmt.last}, .is_action = !expressions_.is_in_action()});
  const Label end = code_.label();
  if (may_roll_back(*checked_, stmt)) jump_if_result(Op::RolledBack, end, stmt.place);
  const Stmt* branch = node.body.get();
  for (const syntax::StmtPtr& other : node.alternatives) {
    const Label has_retried = code_.label();
    jump_if_result(Op::Try, has_retried, branch->place);
    lower_block(*branch, {.op = Op::EndTry});
    code_.jump(end, branch->last);
    code_.bind(has_retried);
    code_.emit({.op = Op::EndTry, .place = branch->last});
    branch = other.get();
  }
  lower(*branch);
  code_.bind(end);
  leave_blocks_until(outer);
}

void RoutineLowering::jump_if_result(Op op, Label label, Place place) {
  const Index result = code_.temporary(bool_type.value);
  code_.emit({.op = op, .out = result, .place = place});
  code_.jump_if(Operand::slot(result), true, label, place);
}

void RoutineLowering::lower(const syntax::Retry&, const Stmt& stmt) {
  expressions_.undo(Op::Retry, stmt.place);
}

void RoutineLowering::lower(const syntax::Rollback&, const Stmt& stmt) {
  if (!checked_->database_rollbacks.contains(stmt.place)) {
    expressions_.undo(Op::Rollback, stmt.place);
    return;
  }
  code_.emit({.op = Op::SqlRollback, .place = stmt.place});
  // In a branch of `||`, which is in no transaction, that is a violation.
  expressions_.unwind ? expressions_.unwind(stmt.place) : leave_routine({}, stmt.place);
}

void RoutineLowering::lower(const syntax::Relaxed& node, const Stmt& stmt) {
  code_.emit({.op = Op::Relax, .place = stmt.place});
  lower_block(*node.body, {.op = Op::EndRelax});
}

}  // namespace heddle::compiler
