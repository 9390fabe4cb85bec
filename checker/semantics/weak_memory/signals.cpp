#include "checker/semantics/weak_memory/signals.hpp"

#include <ranges>
#include <set>
#include <utility>
#include <vector>

namespace heddle::weak_memory {

using ir::Op;

Signals::Signals(const System& system) : system_(system), outlooks_(system.code.sites().size()) {
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    system.watch.poll();
    for (const Site& site : std::views::reverse(system.code.sites())) {
      const Outlook outlook = from_successors(site);
      has_changed |= std::exchange(outlooks_[system.code.index_of(&site)], outlook) != outlook;
    }
  }
}

Signals::Outlook Signals::from_successors(const Site& site) const {
  const ir::Instruction& at = *site.instruction;
  if (ir::is_fence(at)) return {};
  if (at.op == Op::Return) return {.returns = true};
  if (at.op == Op::Store && !(system_.setup.reductions.por && system_.tables.is_plain(at)))
    return {.signals = true};
  // An `await` writes nothing, and an `atomic` function that it calls is no fence.
  if (at.only_looks) return after_group(site);
  Outlook outlook;
  if (at.op == Op::Call) {
    const Outlook callee = known(system_.code.entry(at.id));
    outlook.signals = callee.signals;
    if (!callee.returns) return outlook;
  }
  ir::for_each_successor(at, site.pc,
                         [&](Index next) { outlook |= known(system_.code.entry(site.function) + next); });
  return outlook;
}

// A `select` has an end for each case.
Signals::Outlook Signals::after_group(const Site& start) const {
  const Site* const code = system_.code.entry(start.function);
  Outlook outlook;
  std::set<Index> seen;
  for (std::vector<Index> open{start.pc}; !open.empty();) {
    const Site& site = code[open.back()];
    open.pop_back();
    if (site.op == Op::EndAtomic) {
      outlook |= known(&site);
    } else if (seen.insert(site.pc).second) {
      ir::for_each_successor(*site.instruction, site.pc, [&](Index next) { open.push_back(next); });
    }
  }
  return outlook;
}

bool Signals::may_come_before_fence(const Stack& stack) const {
  for (const Frame& frame : std::views::reverse(stack.frames)) {
    const Outlook outlook = known(&frame == &stack.frames.back() ? frame.site : frame.site + 1);
    if (outlook.signals || !outlook.returns) return outlook.signals;
  }
  return false;
}

}  // namespace heddle::weak_memory
