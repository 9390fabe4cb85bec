#include "checker/semantics/transactions/relaxed_reads.hpp"

namespace heddle::transactions {

RelaxedReads::RelaxedReads(const ir::Program& program) : is_released(program.variables.size()) {
  for (const ir::Function& function : program.functions) {
    for (const ir::Instruction& at : function.code) {
      if (at.op == ir::Op::Release) is_released[at.id] = true;
    }
  }
  is_relaxed = is_released;
  for (const ir::Function& function : program.functions) {
    for (ir::Index pc = 0; pc < function.code.size(); ++pc) {
      const ir::Instruction& at = function.code[pc];
      if (at.op != ir::Op::Begin && at.op != ir::Op::Relax) continue;
      const bool is_plain = at.op == ir::Op::Begin && static_cast<ir::Form>(at.id) == ir::Form::Plain;
      for (const ir::Instruction* inner : por::code_within(program, function, pc)) {
        if (inner->op != ir::Op::Load || (is_plain && !is_released[inner->id])) continue;
        loads.push_back(inner);
        is_relaxed[inner->id] = true;
      }
    }
  }
}

}  // namespace heddle::transactions
