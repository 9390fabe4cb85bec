#include "checker/analysis/traces/regions.hpp"

#include <utility>
#include <vector>

#include "frontend/passes/live_slots.hpp"

namespace heddle::traces {
namespace {

using ir::Index;
using ir::Op;

/// The `id` of an Assume that is a dead end. That of any other is `no_index`.
constexpr Index dead_end_id = 0;

/// By instruction, whether it lies in an atomic block of its function.
std::vector<bool> atomic_parts(const ir::Function& function) {
  std::vector<bool> is_atomic(function.code.size());
  std::vector<bool> is_seen(function.code.size());
  std::vector<std::pair<Index, int>> pending{{0, 0}};
  while (!pending.empty()) {
    const Index pc = pending.back().first;
    int depth = pending.back().second;
    pending.pop_back();
    if (is_seen[pc]) continue;
    is_seen[pc] = true;
    is_atomic[pc] = depth > 0;
    const ir::Instruction& at = function.code[pc];
    if (at.op == Op::Atomic) ++depth;
    if (at.op == Op::EndAtomic) --depth;
    ir::for_each_successor(at, pc, [&](Index next) { pending.emplace_back(next, depth); });
  }
  return is_atomic;
}

/// By function and instruction, whether it may run inside an atomic block, through calls too.
std::vector<std::vector<bool>> atomic_parts(const ir::Program& program) {
  std::vector<std::vector<bool>> parts;
  std::vector<Index> pending;
  for (const ir::Function& function : program.functions) {
    pending.push_back(static_cast<Index>(parts.size()));
    parts.push_back(atomic_parts(function));
  }
  while (!pending.empty()) {
    const Index caller = pending.back();
    pending.pop_back();
    for (Index pc = 0; pc < parts[caller].size(); ++pc) {
      const ir::Instruction& at = program.functions[caller].code[pc];
      if (at.op != Op::Call || !parts[caller][pc] || parts[at.id].front()) continue;
      parts[at.id].assign(parts[at.id].size(), true);
      pending.push_back(at.id);
    }
  }
  return parts;
}

/// Region, Lock, e, Require, EndRegion. No instruction moves: what a false condition does is appended.
void split_entry(std::vector<ir::Instruction>& code, Index region, bool retries) {
  const Place place = code[region].place;
  const auto jump_to = [&](Index target) {
    return ir::Instruction{.op = Op::Jump, .id = target, .place = place};
  };
  Index pc = region;
  code[pc] = jump_to(pc + 1);
  for (; code[pc].op != Op::EndRegion; ++pc) {
    if (code[pc].op != Op::Require) continue;
    code[pc].op = Op::JumpUnless;
    code[pc].id = static_cast<Index>(code.size());
  }
  code[pc] = jump_to(pc + 1);
  if (!retries)
    code.push_back({.op = Op::Assume, .id = dead_end_id, .in = {ir::Operand::constant(0)}, .place = place});
  ir::Instruction release = code[region + 1];
  release.op = Op::Unlock;
  code.push_back(std::move(release));
  code.push_back(jump_to(region + 1));
}

}  // namespace

ir::Program with_stepwise_conditions(ir::Program program, bool retries) {
  if (program.semantics.granularity == ir::Granularity::Statement) return program;
  const std::vector<std::vector<bool>> is_atomic = atomic_parts(program);
  for (Index index = 0; index < program.functions.size(); ++index) {
    ir::Function& function = program.functions[index];
    for (Index pc = 0; pc < is_atomic[index].size(); ++pc) {
      if (function.code[pc].op == Op::Region && function.code[pc + 1].op == Op::Lock && !is_atomic[index][pc])
        split_entry(function.code, pc, retries);
    }
    if (function.code.size() > is_atomic[index].size()) passes::mark_live_slots(function);
  }
  return program;
}

bool is_dead_end(const ir::Instruction& instruction) {
  return instruction.op == Op::Assume && instruction.id == dead_end_id;
}

}  // namespace heddle::traces
