#include "frontend/heddle/compile/lower/lower.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "frontend/heddle/compile/lower/routine.hpp"

namespace heddle::compiler {

ir::Program lower(Checked checked) {
  ir::Program& program = checked.program;
  Messages messages;
  for (const Routine& routine : checked.routines)
    program.functions.push_back(RoutineLowering(checked, routine, messages).run());
  std::ranges::move(messages.functions, std::back_inserter(program.functions));
  program.messages = std::move(messages.all);
  return std::move(program);
}

}  // namespace heddle::compiler
