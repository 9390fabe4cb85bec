#include "checker/analysis/serial/abstraction.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/analysis/liveness/check.hpp"
#include "checker/analysis/serial/variants.hpp"

namespace heddle {
namespace {

/// Whether the real program fails in the same way. Other properties that fail first are set aside.
void compare_with_real(const Inquiry& real, Violation& found, std::optional<bool>& spurious) {
  ir::Program program = real.program;
  std::vector<std::string> others;
  for (;;) {
    const Result result = check_all(real.of(program));
    if (result.stopped) {
      found.explanation.emplace_back(
          "The search of the real program was cut short, so this may be spurious.");
      break;
    }
    if (!result.violation) {
      spurious = true;
      found.explanation.emplace_back(
          "This is spurious: the real program does not fail here. Stronger predicates may prove it.");
      break;
    }
    const Violation& first = *result.violation;
    if (first.kind == found.kind && first.place == found.place) {
      spurious = false;
      found.explanation.emplace_back("The real program fails here too: `heddle check` shows how.");
      break;
    }
    others.push_back(
        fmt::format("The real program has another fault: {}: {}.", first.subject, first.message));
    const auto is_first = [&](const auto& property) { return property.place == first.place; };
    if (std::erase_if(program.properties, is_first) + std::erase_if(program.temporal_properties, is_first) ==
        0) {
      spurious = false;
      break;
    }
  }
  found.explanation.insert(found.explanation.end(), others.begin(), others.end());
}

}  // namespace

AbstractResult check_abstraction(const Inquiry& real) {
  const ir::Program program = variants::abstract(real.program);
  AbstractResult result{check_all(real.of(program))};
  if (result.violation && result.violation->kind != Kind::UnsoundAbstraction)
    compare_with_real(real, *result.violation, result.spurious);
  if (result.verdict() != Verdict::Verified) return result;
  result.holds = safety_claims(real.of(program));
  result.notes.insert(result.notes.begin(),
                      {"the abstract program was explored, and all of the above carries over to the real one",
                       "deadlock, `sometimes` and `ltl` do not carry over: use `heddle check` for those"});
  result.claim = "every interleaving of the abstract program explored";
  result.unchecked.emplace_back("deadlock");
  if (std::ranges::count(program.properties, ir::PropertyKind::Sometimes, &ir::Property::kind) != 0)
    result.unchecked.emplace_back("`sometimes`");
  if (!program.temporal_properties.empty()) result.unchecked.emplace_back("`ltl`");
  return result;
}

}  // namespace heddle
