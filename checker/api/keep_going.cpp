#include "checker/api/keep_going.hpp"

#include <algorithm>
#include <iterator>

#include "checker/analysis/liveness/check.hpp"
#include "checker/analysis/liveness/lasso.hpp"
#include "checker/analysis/safety/sweep.hpp"

namespace heddle {
namespace {

/// Whether it is one that is looked for only if no finite execution has a violation.
bool is_of_whole_model(const Violation& violation) {
  return violation.lasso || violation.kind == Kind::Vacuous;
}

Violations all_of_finite_executions(const Inquiry& inquiry, const Violation& known) {
  Violations found = sweep_violations(inquiry);
  const auto may_be_known = [&](const Violation& each) {
    return each.kind == known.kind && (each.place == known.place || !each.parties.empty());
  };
  if (found.all.empty() || (found.stopped && std::ranges::none_of(found.all, may_be_known)))
    found.all.push_back(known);
  const ir::Program& program = inquiry.program;
  if (!program.temporal_properties.empty() ||
      std::ranges::count(program.properties, ir::PropertyKind::Sometimes, &ir::Property::kind) != 0)
    found.notes.emplace_back("`sometimes` and `ltl` properties are checked only once these are mended");
  return found;
}

Violations set_aside_in_turn(const Inquiry& inquiry, Result result,
                             const std::optional<std::string>& only_ltl) {
  Violations found{.effort = result.effort};
  ir::Program program = inquiry.program;
  std::erase_if(program.temporal_properties, [&](const ir::TemporalProperty& each) {
    return only_ltl && name_of(each, inquiry.source) != only_ltl;
  });
  while (result.violation) {
    // A lasso can be found before a deeper violation of safety.
    if (!is_of_whole_model(*result.violation)) {
      Violations finite = all_of_finite_executions(inquiry, *result.violation);
      std::ranges::move(finite.all, std::back_inserter(found.all));
      finite.all = std::move(found.all);
      return finite;
    }
    const Violation& last = found.all.emplace_back(std::move(*result.violation));
    const auto has_failed = [&](const ir::TemporalProperty& each) {
      return last.lasso && name_of(each, inquiry.source) == last.lasso->property;
    };
    if (std::erase_if(program.properties,
                      [&](const ir::Property& each) { return each.place == last.place; }) +
            std::erase_if(program.temporal_properties, has_failed) ==
        0)
      break;
    result = check_all(inquiry.of(program));
  }
  found.stopped = result.stopped;
  return found;
}

}  // namespace

Violations keep_going(const Inquiry& inquiry, const Result& first,
                      const std::optional<std::string>& only_ltl) {
  return set_aside_in_turn(inquiry, first, only_ltl);
}

}  // namespace heddle
