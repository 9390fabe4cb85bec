// The part of `ExpressionLowering` for `sql`.
//
// An error does not jump by itself. The code asks after each statement, and after each call that may have had
// one, and leaves its blocks and functions as `return` would. So the passes and `por` see every way that it
// can go.
#include <map>
#include <utility>

#include "frontend/heddle/compile/lower/expressions.hpp"
#include "frontend/heddle/syntax/children.hpp"

namespace heddle::compiler {
namespace {

void gather_changeable(const Checked& checked, syntax::Child node, Place block,
                       std::map<Place, const Local*>& found) {
  const auto* const expr = std::get_if<const syntax::Expr*>(&node);
  const Local* const local = expr != nullptr ? checked[**expr].local : nullptr;
  if (local != nullptr && !local->read_only && local->box == no_index && local->own == no_index &&
      local->place < block)
    found[local->place] = local;
  for (const syntax::Child child : syntax::children(node)) gather_changeable(checked, child, block, found);
}

}  // namespace

void ExpressionLowering::leave_if_failed(Place place) {
  if (!unwind) return;
  const std::size_t mark = code_->mark();
  const Label goes_on = code_->label();
  const Index has_failed = code_->temporary(bool_type.value);
  code_->emit({.op = ir::Op::SqlFailed, .out = has_failed, .place = place});
  code_->jump_if(ir::Operand::slot(has_failed), false, goes_on, place);
  unwind(place);
  code_->bind(goes_on);
  code_->release(mark);
}

ir::Operand ExpressionLowering::run_sql(const syntax::Expr& text, const syntax::Expr* otherwise,
                                        ir::Type type, Place place) {
  const StatementMeaning& statement = checked_->statements.at(&text);
  // It is no variable's slot, which an error must leave as it was.
  const Index out = code_->temporary(type);
  const std::size_t mark = code_->mark();
  std::vector<ir::Operand> operands;
  operands.reserve(statement.arguments.size() + 1);
  for (const syntax::Expr* argument : statement.arguments) operands.push_back(value(*argument));
  if (otherwise != nullptr) operands.push_back(value(*otherwise));
  code_->emit(
      {.op = ir::Op::Sql, .out = out, .id = statement.index, .in = std::move(operands), .place = place});
  code_->release(mark);
  leave_if_failed(place);
  return ir::Operand::slot(out);
}

void ExpressionLowering::take_row(const syntax::Counter& counter, Index has_rival, Label end, Place place) {
  using ir::Op;
  using ir::Operand;
  const Local& row = *checked_->declared.at(&counter.name);
  const std::size_t mark = code_->mark();
  const Operand position = Operand::slot(code_->temporary(int_type.value));
  const Label is_chosen = code_->label();
  const bool commutes = checked_->domains.at(&counter.domain).order != Order::Each;
  code_->emit({.op = Op::RowsLeft,
               .out = position.index(),
               .in = {Operand::constant(commutes ? 1 : 0)},
               .place = place});
  code_->emit(
      {.op = Op::Subtract, .out = position.index(), .in = {position, Operand::constant(1)}, .place = place});
  code_->jump_if(compute(Op::Less, position, Operand::constant(0), bool_type.value, place), true, end, place);
  code_->jump_if(compute(Op::Equal, position, Operand::constant(0), bool_type.value, place), true, is_chosen,
                 place);
  code_->emit({.op = Op::Choose,
               .out = position.index(),
               .in = {Operand::constant(0), position},
               .place = place,
               .chooses_position = true});
  code_->bind(is_chosen);

  std::vector<Operand> fields;
  for (const ir::Type part : checked_->program.value_types[row.type.value.index].parts) {
    const Operand column = Operand::constant(static_cast<std::int32_t>(fields.size()));
    fields.push_back(Operand::slot(code_->temporary(part)));
    code_->emit(
        {.op = Op::RowColumn, .out = fields.back().index(), .in = {position, column}, .place = place});
  }
  code_->emit({.op = Op::DropRow, .out = has_rival, .in = {position}, .place = place});
  const Index slot = code_->allocate(row, false);
  code_->emit({.op = Op::MakeValue,
               .out = slot,
               .id = row.type.value.index,
               .in = std::move(fields),
               .place = place});
  code_->begin_scope(slot, 1);
  code_->release(mark);
}

std::vector<ir::Instruction> ExpressionLowering::save_locals(const syntax::Stmt& block) {
  std::map<Place, const Local*> locals;
  gather_changeable(*checked_, &block, block.place, locals);
  // Any function that the block calls may change these.
  for (const Local& local : checked_->locals) {
    if (local.own != no_index) locals[local.place] = &local;
  }
  std::vector<ir::Instruction> restoring;
  for (const auto& [place, local] : locals) {
    const Index first = local->own == no_index ? code_->slot_of(*local) : local->own;
    const Index copy = code_->unnamed_copy(*local);
    for (Index cell = 0; cell < local->size; ++cell) {
      if (local->own != no_index) {
        const ir::Operand index = ir::Operand::constant(static_cast<std::int32_t>(cell));
        const ir::Operand size = ir::Operand::constant(static_cast<std::int32_t>(local->size));
        code_->emit({.op = ir::Op::LoadOwn,
                     .out = copy + cell,
                     .id = first,
                     .in = {index, size},
                     .place = block.place});
        restoring.push_back({.op = ir::Op::StoreOwn,
                             .id = first,
                             .in = {index, size, ir::Operand::slot(copy + cell)},
                             .place = block.last});
        continue;
      }

      code_->emit({.op = ir::Op::Move,
                   .out = copy + cell,
                   .in = {ir::Operand::slot(first + cell)},
                   .place = block.place});
      restoring.push_back({.op = ir::Op::Move,
                           .out = first + cell,
                           .in = {ir::Operand::slot(copy + cell)},
                           .place = block.last});
    }
  }
  return restoring;
}

}  // namespace heddle::compiler
