#pragma once

#include <vector>

#include "frontend/ir/program.hpp"

namespace heddle::por {

using Instructions = std::vector<const ir::Instruction*>;

enum class Follow : std::uint8_t { Calls, CallsAndSpawns };

/// The code of these functions and of all that they may call.
[[nodiscard]] Instructions code_of(const ir::Program& program, std::vector<ir::Index> functions,
                                   Follow follow = Follow::Calls);

/// The code, called functions included, inside the block that opens at `pc`.
[[nodiscard]] Instructions code_within(const ir::Program& program, const ir::Function& function,
                                       ir::Index pc);

/// The code of the action that the Atomic, Region or Statement at `pc` starts.
[[nodiscard]] Instructions code_of_group(const ir::Program& program, const ir::Function& function,
                                         ir::Index pc);

/// The local array of a LoadSlot, StoreSlot or ClearSlots.
[[nodiscard]] inline ir::SlotRun array_of(const ir::Instruction& at) {
  return {at.id, at.in[at.op == ir::Op::ClearSlots ? 0 : 1].index()};
}

}  // namespace heddle::por
