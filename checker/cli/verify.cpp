#include "checker/cli/verify.hpp"

#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {
namespace {

/// A model is checked whole or not at all.
void refuse_what_cannot_be_checked(const ir::Program& program) {
  const auto refuse = [](Place place, const std::string& what) {
    throw InputError(place, "this version of heddle cannot check " + what);
  };
  if (!program.temporal_properties.empty())
    refuse(program.temporal_properties.front().place, "`ltl` properties");
}

}  // namespace

Result verify(const Inquiry& inquiry, const std::optional<std::vector<Index>>& outcomes) {
  refuse_what_cannot_be_checked(inquiry.program);
  SafetyResult safety = check_safety(inquiry, outcomes);
  if (safety.may_be_vacuous) {
    throw InputError("this version of heddle cannot tell whether every fair execution of this model is cut");
  }
  return safety;
}

}  // namespace heddle::cli
