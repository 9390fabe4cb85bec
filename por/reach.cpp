#include "por/reach.hpp"

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <utility>

namespace heddle::por {
namespace {

using ir::Index;
using ir::Op;

/// The code after `start`, up to the `close` that matches it. Each `open` on the way needs its own.
Instructions flood(const ir::Function& function, Index start, std::optional<Op> open, Op close) {
  Instructions found;
  std::unordered_set<Index> seen;
  std::vector<std::pair<Index, int>> pending{{start + 1, 1}};
  while (!pending.empty()) {
    const auto [pc, outer_depth] = pending.back();
    pending.pop_back();
    const ir::Instruction& instruction = function.code[pc];
    const int depth = outer_depth + (instruction.op == open ? 1 : 0) - (instruction.op == close ? 1 : 0);
    if (depth == 0 || !seen.insert(pc).second) continue;
    found.push_back(&instruction);
    ir::for_each_successor(instruction, pc, [&](Index next) { pending.emplace_back(next, depth); });
  }
  return found;
}

Instructions with_calls(const ir::Program& program, Instructions code, bool only_atomic) {
  std::vector<Index> called;
  for (const ir::Instruction* at : code) {
    if (at->op == Op::Call && (!only_atomic || program.functions[at->id].code.front().op == Op::Atomic))
      called.push_back(at->id);
  }
  const Instructions deeper = code_of(program, std::move(called));
  code.insert(code.end(), deeper.begin(), deeper.end());
  return code;
}

}  // namespace

Instructions code_of(const ir::Program& program, std::vector<Index> functions, Follow follow) {
  Instructions found;
  std::unordered_set<Index> seen;
  while (!functions.empty()) {
    const Index function = functions.back();
    functions.pop_back();
    if (!seen.insert(function).second) continue;
    for (const ir::Instruction& instruction : program.functions[function].code) {
      found.push_back(&instruction);
      const bool names_function = ir::traits(instruction.op).id == ir::IdKind::Function;
      if (instruction.op == Op::Call || (names_function && follow == Follow::CallsAndSpawns)) {
        functions.push_back(instruction.id);
      }
    }
  }
  return found;
}

Instructions code_within(const ir::Program& program, const ir::Function& function, Index pc) {
  const Op opener = function.code[pc].op;
  return with_calls(program, flood(function, pc, opener, ir::closer_of(opener)), false);
}

Instructions code_of_group(const ir::Program& program, const ir::Function& function, Index pc) {
  if (function.code[pc].op != Op::Statement) return code_within(program, function, pc);
  Instructions code = flood(function, pc, std::nullopt, Op::Statement);
  // An `await` or a `when` calls functions inside its action; elsewhere only an `atomic` one stays in it.
  const bool grouped = std::ranges::any_of(
      code, [](const ir::Instruction* at) { return at->op == Op::Atomic || at->op == Op::Region; });
  return with_calls(program, std::move(code), !grouped);
}

}  // namespace heddle::por
