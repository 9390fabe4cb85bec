#include "frontend/passes/passes.hpp"

#include "frontend/passes/live_slots.hpp"

namespace heddle::passes {

void prepare(ir::Program& program) {
  for (ir::Function& function : program.functions) mark_live_slots(function);
}

}  // namespace heddle::passes
