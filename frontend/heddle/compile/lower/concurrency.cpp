#include <array>
#include <utility>

#include "frontend/heddle/compile/lower/routine.hpp"

namespace heddle::compiler {

using ir::Op;
using ir::Operand;
using syntax::Stmt;

std::size_t RoutineLowering::enter_idle(const Stmt& stmt) {
  const std::size_t outer = exits_.size();
  expressions_.idle(Op::Idle, stmt.is_idle, stmt.place);
  if (stmt.is_idle) exits_.push_back({.instruction = {.op = Op::EndIdle, .place = stmt.last}});
  return outer;
}

Address RoutineLowering::keep(Address lock) {
  const ir::Type owner{.kind = ir::TypeKind::Reference,
                       .index = checked_->program.variables[lock.variable].shape};
  lock.object = expressions_.keep(lock.object, owner, lock.place);
  lock.index = expressions_.keep(lock.index, int_type.value, lock.place);
  return lock;
}

void RoutineLowering::lower(const syntax::Select& node, const Stmt& stmt) {
  expressions_.start_action(node.header);
  const Label end = code_.label();
  expressions_.select(expressions_.arms_of(node), node.header, stmt.is_idle, [&](std::size_t index) {
    lower_breakable(*node.cases[index].body, end);
    code_.jump(end, node.cases[index].body->last);
  });
  code_.bind(end);
}

// Only the question whether it is closed fails on `null`.
void RoutineLowering::lower_receiving_loop(const syntax::CountedLoop& node, bool is_idle) {
  using enum syntax::Select::Case::Kind;
  const Address channel = expressions_.channel(*node.counter.domain.first);
  const std::array<ExpressionLowering::Arm, 2> arms{
      {{.kind = Receive,
        .place = node.header,
        .channel = channel,
        .local = checked_->declared.at(&node.counter.name)},
       {.kind = Closed, .place = node.header, .channel = channel, .is_case = false}}};
  const Label next = code_.label();
  const Label end = code_.label();
  const Index top = code_.here();
  expressions_.start_action(node.header);
  expressions_.select(arms, node.header, is_idle, [&](std::size_t index) {
    if (index == 0) lower_loop_body(*node.body, next, end);
    code_.jump(index == 0 ? next : end, node.header);
  });
  code_.bind(next);
  code_.jump_back(Op::Jump, top, node.header);
  code_.bind(end);
}

void RoutineLowering::lower(const syntax::Atomic& node, const Stmt& stmt) {
  expressions_.start_action(stmt.place);
  const std::size_t outer = enter_idle(stmt);
  code_.emit({.op = Op::Atomic, .place = stmt.place});
  expressions_.enter_action();
  lower_block(*node.body, {.op = Op::EndAtomic});
  expressions_.leave_action();
  leave_blocks_until(outer);
}

void RoutineLowering::lower(const syntax::With& node, const Stmt& stmt) {
  expressions_.start_action(node.header);
  const Address lock = keep(expressions_.address(*node.mutex));
  expressions_.idle(Op::Idle, stmt.is_idle, node.header);
  if (node.when) code_.emit({.op = Op::Region, .place = node.header});
  code_.emit(ExpressionLowering::at(Op::Lock, lock, node.header));
  if (node.when) {
    const std::size_t mark = code_.mark();
    expressions_.enter_action();
    expressions_.demand(Op::Require, expressions_.value(*node.when), node.header);
    expressions_.leave_action();
    code_.release(mark);
    code_.emit({.op = Op::EndRegion, .place = node.header});
  }
  expressions_.idle(Op::EndIdle, stmt.is_idle, node.header);
  lower_block(*node.body, ExpressionLowering::at(Op::Unlock, lock, {}));
}

void RoutineLowering::lower(const syntax::Resource& node, const Stmt& stmt) {
  const std::size_t scopes = code_.open_scopes();
  expressions_.start_action(stmt.place);
  make_box(*checked_->declared.at(&node.name), {}, node.name.place);
  lower(*node.body);
  code_.close_scopes(scopes);
}

void RoutineLowering::lower(const syntax::Synchronized& node, const Stmt& stmt) {
  expressions_.start_action(node.header);
  const Address lock = keep(expressions_.monitor(*node.object));
  expressions_.idle(Op::Idle, stmt.is_idle, node.header);
  code_.emit(ExpressionLowering::at(Op::Lock, lock, node.header));
  expressions_.idle(Op::EndIdle, stmt.is_idle, node.header);
  lower_block(*node.body, ExpressionLowering::at(Op::Unlock, lock, {}));
}

void RoutineLowering::lower(const syntax::Parallel& node, const Stmt& stmt) {
  expressions_.start_action(stmt.place);
  code_.emit({.op = Op::Region, .place = stmt.place});
  std::vector<Operand> handles;
  for (const syntax::StmtPtr& branch : node.branches) {
    ir::Instruction fork{.op = Op::Fork,
                         .out = code_.temporary(thread_type.value),
                         .id = checked_->branches.at(branch.get()),
                         .place = branch->place};
    for (const Local* shared : checked_->routines[fork.id].parameters)
      fork.in.push_back(Operand::slot(code_.slot_of(*shared)));
    handles.push_back(Operand::slot(fork.out));
    code_.emit(std::move(fork));
  }
  code_.emit({.op = Op::EndRegion, .place = stmt.place});
  for (const Operand handle : handles) {
    expressions_.start_action(stmt.last);
    code_.emit({.op = Op::Join, .in = {handle}, .place = stmt.last});
  }
}

}  // namespace heddle::compiler
