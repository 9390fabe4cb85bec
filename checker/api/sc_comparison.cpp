#include "checker/api/sc_comparison.hpp"

#include <algorithm>

#include "checker/analysis/liveness/check.hpp"

namespace heddle {

void compare_with_sc(const Inquiry& inquiry, Result& result) {
  constexpr std::uint64_t least_states = 1'000'000;
  if (!inquiry.program.semantics.has_weak_memory() || !result.violation ||
      result.violation->kind == Kind::Vacuous)
    return;
  ir::Program program = inquiry.program;
  program.semantics.memory = ir::MemoryModel::Sc;
  // A `sometimes` may ask for just what only a store buffer can do.
  std::erase_if(program.properties,
                [](const ir::Property& each) { return each.kind == ir::PropertyKind::Sometimes; });
  Inquiry consistent = inquiry.of(program);
  consistent.search.max_states = std::max(least_states, 4 * result.effort.states);
  const Result other = check_all(consistent);
  result.violation->explanation.push_back(
      other.violation ? "The model fails under `sc` too (" + other.violation->subject +
                            "), so fences alone cannot mend it."
      : other.stopped ? "Under `sc`, a short search finds no violation, and does not finish."
                      : "The model is correct under `sc`. `heddle fix` looks for the fences that it lacks.");
}

}  // namespace heddle
