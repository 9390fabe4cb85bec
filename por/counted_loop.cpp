#include "por/counted_loop.hpp"

#include <algorithm>
#include <span>

#include "por/reach.hpp"

namespace heddle::por {

bool closes_counted_loop(const ir::Function& function, ir::Index pc) {
  using ir::Op;
  const std::vector<ir::Instruction>& code = function.code;
  const ir::Index head = code[pc].id;
  if (head + 3 > pc) return false;

  const ir::Instruction& test = code[head];
  const ir::Instruction& leave = code[head + 1];
  const ir::Instruction& step = code[pc - 1];
  const ir::Operand counter = ir::Operand::slot(step.out);
  if ((step.op != Op::Add && step.op != Op::Subtract) || step.in[0] != counter || !step.in[1].is_constant ||
      step.in[1].value == 0)
    return false;
  const bool is_less = test.op == Op::Less || test.op == Op::LessEqual;
  if ((!is_less && test.op != Op::Greater && test.op != Op::GreaterEqual) ||
      std::ranges::count(test.in, counter) != 1)
    return false;
  if (leave.op != Op::JumpUnless || leave.in[0] != ir::Operand::slot(test.out) || leave.id <= pc)
    return false;
  const bool rises = (step.op == Op::Add) == (step.in[1].value > 0);
  if (rises != (is_less == (test.in[0] == counter))) return false;

  const auto disturbs = [&](const ir::Instruction& at) {
    if (at.op == Op::StoreSlot || at.op == Op::ClearSlots) {
      const ir::SlotRun array = array_of(at);
      return std::ranges::any_of(test.in, [&](ir::Operand used) {
        return !used.is_constant && used.index() - array.first < array.count;
      });
    }
    const bool skips_step = ir::traits(at.op).id == ir::IdKind::Target && (at.id == pc || at.id <= head);
    return skips_step ||
           (at.out != ir::no_index && std::ranges::count(test.in, ir::Operand::slot(at.out)) > 0);
  };
  return std::ranges::none_of(std::span(code).subspan(head, pc - 1 - head), disturbs);
}

}  // namespace heddle::por
