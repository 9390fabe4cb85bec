#include "frontend/passes/live_slots.hpp"

#include <algorithm>
#include <set>
#include <vector>

namespace heddle::passes {
namespace {

using ir::Index;
using ir::Op;
using ir::SlotRun;

/// Sorted runs that neither overlap nor touch. A local array, however long, is mostly one run.
using Runs = std::vector<SlotRun>;

Index end_of(SlotRun run) { return run.first + run.count; }

void normalise(Runs& runs) {
  std::ranges::sort(runs, {}, &SlotRun::first);
  Runs merged;
  for (const SlotRun run : runs) {
    if (!merged.empty() && run.first <= end_of(merged.back())) {
      merged.back().count = std::max(end_of(merged.back()), end_of(run)) - merged.back().first;
    } else if (run.count > 0) {
      merged.push_back(run);
    }
  }
  runs = std::move(merged);
}

void remove(Runs& runs, SlotRun gone) {
  Runs rest;
  for (const SlotRun run : runs) {
    if (run.first < gone.first) rest.push_back({run.first, std::min(end_of(run), gone.first) - run.first});
    const Index from = std::max(run.first, end_of(gone));
    if (from < end_of(run)) rest.push_back({from, end_of(run) - from});
  }
  runs = std::move(rest);
}

Runs live_before(const ir::Function& function, Index pc) {
  const ir::Instruction& instruction = function.code[pc];
  Runs live;
  ir::for_each_successor(instruction, pc, [&](Index next) {
    live.insert(live.end(), function.code[next].live.begin(), function.code[next].live.end());
  });
  if (instruction.out != ir::no_index) remove(live, {instruction.out, 1});
  // StoreSlot kills nothing: the other elements stay as they were.
  if (instruction.op == Op::ClearSlots) remove(live, {instruction.id, instruction.in[0].index()});
  if (instruction.op == Op::LoadSlot) live.push_back({instruction.id, instruction.in[1].index()});
  for (const ir::Operand operand : instruction.in) {
    if (!operand.is_constant) live.push_back({operand.index(), 1});
  }
  normalise(live);
  return live;
}

}  // namespace

void mark_live_slots(ir::Function& function) {
  std::vector<std::vector<Index>> predecessors(function.code.size());
  std::set<Index> pending;
  for (Index pc = 0; pc < function.code.size(); ++pc) {
    ir::for_each_successor(function.code[pc], pc, [&](Index next) { predecessors[next].push_back(pc); });
    pending.insert(pending.end(), pc);
  }
  while (!pending.empty()) {
    const Index pc = pending.extract(std::prev(pending.end())).value();
    Runs live = live_before(function, pc);
    if (live == function.code[pc].live) continue;
    function.code[pc].live = std::move(live);
    pending.insert(predecessors[pc].begin(), predecessors[pc].end());
  }
}

}  // namespace heddle::passes
