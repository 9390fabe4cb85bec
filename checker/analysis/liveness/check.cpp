#include "checker/analysis/liveness/check.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "checker/analysis/liveness/formula.hpp"
#include "checker/analysis/liveness/temporal.hpp"
#include "checker/analysis/safety/buffer_bound.hpp"
#include "checker/semantics/semantics.hpp"

namespace heddle {
namespace {

/// Gives nothing if vacuity turns out to depend on who is enabled, and the search did not follow that.
std::optional<Result> check_once(const Inquiry& inquiry, const std::optional<std::vector<Index>>& outcomes,
                                 std::size_t buffer_bound, bool minds_fairness) {
  por::Observers observers{.outcomes = outcomes.value_or(std::vector<Index>{}),
                           .enabledness = minds_fairness};
  for (const ir::TemporalProperty& property : inquiry.program.temporal_properties)
    std::ranges::copy(liveness::atoms_of(property.formula), std::back_inserter(observers.functions));
  por::Reductions reductions = inquiry.reductions;
  if (std::ranges::any_of(inquiry.program.temporal_properties, &ir::TemporalProperty::counts_steps))
    reductions.por = false;
  Result result;
  bool is_decided = true;
  const std::optional stopped = until_stopped([&] {
    System system = system_of(inquiry.program, {reductions, observers, buffer_bound}, inquiry.watch);
    const std::unique_ptr temporal = liveness::temporal_checker_of(inquiry);
    const GraphQuestion question = temporal->question();
    const bool needs_graph = minds_fairness || !inquiry.program.temporal_properties.empty();
    Exploration found = search(system, inquiry.search, needs_graph ? &question : nullptr);
    result.effort = found.effort;
    // Full store buffers leave nothing to prove, but a lasso among the states that were reached is real.
    if (found.graph && !found.stopped && !found.settled_early && full_buffer_of(system, found))
      found.settled_early = question.is_settled(*found.graph);
    if (!found.settled_early) result = safety_result(inquiry, system, found, outcomes);
    if (result.verdict() != Verdict::Verified) return;
    // With a cut and a cycle but no final state, it takes fairness to tell whether any execution escapes the
    // cut.
    const bool may_be_vacuous =
        !found.observations.final_state && (found.observations.path_flags & Path::cut) != 0;
    is_decided = minds_fairness || !may_be_vacuous || found.settled_early;
    if (needs_graph && is_decided) temporal->conclude(system, found, may_be_vacuous, result);
    if (result.violation) result = {.violation = std::move(result.violation), .effort = result.effort};
  });
  if (stopped) return Result{.stopped = stopped, .effort = result.effort};
  return is_decided ? std::optional(std::move(result)) : std::nullopt;
}

/// Where any standstill is a deadlock, one often lies nearer than the assertion that the model was written
/// for. So if the search was small, a second small one looks past the deadlocks.
void prefer_failed_assertion(const Inquiry& inquiry, Result& result) {
  constexpr std::uint64_t most_states = 4096;
  const auto is_assertion = [](const ir::Instruction& at) { return at.op == ir::Op::Assert; };
  const ir::Semantics& semantics = inquiry.program.semantics;
  if (semantics.deadlock != ir::DeadlockRule::Standstill || !semantics.report_assertions ||
      !result.violation || result.violation->kind != Kind::Deadlock || result.effort.states > most_states ||
      ir::find_instruction(inquiry.program, is_assertion) == nullptr)
    return;
  ir::Program lenient = inquiry.program;
  lenient.semantics.deadlock = ir::DeadlockRule::Ignore;
  Inquiry second = inquiry.of(lenient);
  second.search.max_states = most_states;
  if (Result other = check_safety(second); other.violation && other.violation->kind == Kind::Assertion)
    result = std::move(other);
}

}  // namespace

Result check_all(const Inquiry& inquiry, const std::optional<std::vector<Index>>& outcomes) {
  const ir::Program& program = inquiry.program;
  const bool minds_fairness =
      !program.temporal_properties.empty() && program.semantics.fairness != ir::Fairness::None;
  return with_growing_buffers(inquiry, [&](const Inquiry& bounded, std::size_t bound) {
    std::optional result = check_once(bounded, outcomes, bound, minds_fairness);
    while (!result) result = check_once(bounded, outcomes, bound, true);
    prefer_failed_assertion(bounded, *result);
    return std::move(*result);
  });
}

}  // namespace heddle
