#include "checker/analysis/serial/reproduction.hpp"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "checker/story/database/isolation_spec.hpp"

namespace heddle {
namespace {

constexpr std::uint64_t most_states_of_script = 2'000'000;

}  // namespace

IsolationSpec reproduce(const Inquiry& inquiry, const Violation& violation) {
  ir::Program scripted = *violation.story.execution.program;
  scripted.semantics.whole_statements = true;
  Inquiry bounded = inquiry.of(scripted);
  bounded.search.max_states = most_states_of_script;
  const Result found = violation.lasso ? Result{} : check_safety(bounded);

  IsolationSpec spec{.is_forced = found.violation && found.violation->kind == violation.kind &&
                                  found.violation->story.execution.program};
  const Violation& shown = spec.is_forced && found.violation ? *found.violation : violation;
  if (violation.lasso) {
    spec.caveat = "the execution is endless, and the test has one round of it";
  } else if (!spec.is_forced) {
    spec.caveat = fmt::format(
        "a server may not show it: {} without a harmless failure, a certain plan or an order within a "
        "statement, which isolationtester cannot force",
        found.stopped || (found.violation && found.violation->kind != Kind::Vacuous)
            ? "no such run was found"
            : "there is no such run");
  }
  std::vector<std::string> remarks{fmt::format("{} ({}:{}): {}", shown.subject, inquiry.source.name(),
                                               shown.place.line.number, shown.message),
                                   "Run it in an empty database:  isolationtester 'dbname=scratch' < FILE"};
  if (!spec.caveat.empty()) remarks.push_back("Note: " + spec.caveat);
  spec.text = database::isolation_spec_of(shown.story.execution, remarks, inquiry.watch);
  return spec;
}

}  // namespace heddle
