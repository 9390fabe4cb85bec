#include "checker/analysis/traces/granularity.hpp"

#include <span>
#include <utility>

#include "checker/analysis/liveness/check.hpp"
#include "frontend/passes/passes.hpp"

namespace heddle::traces {
namespace {

ir::Program in_words(ir::Program program) {
  program.semantics.granularity = ir::Granularity::Word;
  passes::prepare(program);
  return program;
}

/// Without what would end a search before it has all outcomes, but for faults and deadlock.
ir::Program unchecked(ir::Program program) {
  program.semantics.report_races = false;
  program.semantics.report_leaks = false;
  program.properties.clear();
  program.temporal_properties.clear();
  return program;
}

bool has_race(const Result& result) { return result.violation && result.violation->kind == Kind::Race; }

/// Adds a `final` property that is false for just this outcome. It reads every variable, so it also fails
/// where a value does not fit in 32 bits.
ir::Program forbidding(ir::Program program, const std::vector<Index>& variables,
                       std::span<const std::int64_t> outcome) {
  using ir::Op;
  using ir::Operand;
  constexpr ir::Type boolean{ir::TypeKind::Bool};
  constexpr Index differs = 0;
  constexpr Index seen = 1;
  ir::Function function{.name = "outcome", .result = boolean, .slots = {{boolean}, {}}};
  std::vector<ir::Instruction>& code = function.code;
  code.push_back({.op = Op::Move, .out = differs, .in = {Operand::constant(0)}});
  auto value = outcome.begin();
  for (const Index index : variables) {
    const ir::Variable& variable = program.variables[index];
    for (std::int32_t element = 0; std::cmp_less(element, variable.size); ++element) {
      const std::int64_t wanted = *value++;
      const Operand narrow = Operand::constant(static_cast<std::int32_t>(wanted));
      code.push_back({Op::Load, seen, index, {Operand::constant(0), Operand::constant(element)}});
      code.push_back({.op = Op::NotEqual, .out = seen, .in = {Operand::slot(seen), narrow}});
      const Operand is_other = narrow.value == wanted ? Operand::slot(seen) : Operand::constant(1);
      code.push_back({.op = Op::Or, .out = differs, .in = {Operand::slot(differs), is_other}});
    }
  }
  code.push_back({.op = Op::Return, .in = {Operand::slot(differs)}});
  program.properties.push_back(
      {.kind = ir::PropertyKind::Final, .function = static_cast<Index>(program.functions.size())});
  program.functions.push_back(std::move(function));
  return program;
}

std::optional<OutcomeStory> story_of_first(const Inquiry& inquiry, const std::vector<Index>& variables,
                                           const Outcomes& outcomes) {
  const ir::Program program = in_words(forbidding(unchecked(inquiry.program), variables, outcomes.row(0)));
  std::optional violation = check_safety(inquiry.of(program)).violation;
  if (!violation) return std::nullopt;
  return OutcomeStory{violation->kind == Kind::Final ? std::optional<std::size_t>(0) : std::nullopt,
                      std::move(violation->story)};
}

void sum_up(GranularityResult& result) {
  const auto& [access, word] = result.as_given;
  static_cast<Result&>(result) =
      access.verdict() != Verdict::Verified || word.verdict() == Verdict::Verified ? access : word;
  result.outcomes.reset();
  result.effort = access.effort;
  result.effort.add(word.effort);
  if (!result.races_ignored) return;
  result.effort.add(result.races_ignored->access.effort);
  result.effort.add(result.races_ignored->word.effort);
}

}  // namespace

GranularityResult compare_granularities(const Inquiry& inquiry, const std::vector<Index>& variables) {
  const auto run_both = [&](const ir::Program& program) {
    const ir::Program low = in_words(program);
    return GranularityResult::Pair{check_all(inquiry.of(program), variables),
                                   check_all(inquiry.of(low), variables)};
  };
  const ir::Semantics& semantics = inquiry.program.semantics;
  GranularityResult result{.word_bits = semantics.word_bits,
                           .reports_races = semantics.report_races,
                           .as_given = run_both(inquiry.program)};
  const std::optional stopped = until_stopped([&] {
    if (has_race(result.as_given.access) || has_race(result.as_given.word))
      result.races_ignored = run_both(unchecked(inquiry.program));
    const std::optional<Outcomes>& high = result.compared().access.outcomes;
    const std::optional<Outcomes>& low = result.compared().word.outcomes;
    if (!high || !low) return;
    result.only_access = high->without(*low);
    result.only_word = low->without(*high);
    if (!result.only_word.empty()) result.example = story_of_first(inquiry, variables, result.only_word);
  });
  // Outcomes that were not compared count as not found.
  Result& word = result.races_ignored ? result.races_ignored->word : result.as_given.word;
  if (stopped && word.outcomes) word = {.stopped = stopped, .effort = word.effort};
  sum_up(result);
  return result;
}

}  // namespace heddle::traces
