#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "checker/result/wording.hpp"
#include "checker/tools/cli/model.hpp"
#include "checker/tools/cli/outcomes.hpp"
#include "checker/tools/cli/verify.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {
namespace {

bool has_plain_values(const ir::Variable& variable) {
  return !variable.type.is_pointer() && !variable.type.is_synchroniser();
}

Report run_outcomes(Call& call) {
  ModelJob job(call);
  const Result result = verify(job.inquiry(), outcome_variables(call, job.model.program));
  return job.report(result);
}

}  // namespace

Flags outcome_flags() {
  return {{"--of", "NAMES", "The globals to list, as x,y (default: every scalar int, bool and enum)"}};
}

std::vector<Index> outcome_variables(const Call& call, const ir::Program& program) {
  std::vector<std::string> names;
  std::vector<Index> globals;
  for (Index index = 0; index < program.variables.size(); ++index) {
    const ir::Variable& variable = program.variables[index];
    if (!variable.is_global() || variable.in_specification || variable.name.empty()) continue;
    names.push_back(variable.name);
    globals.push_back(index);
  }
  const std::optional wanted = call.flag("--of");
  if (!wanted) {
    std::erase_if(globals, [&](Index index) {
      return !has_plain_values(program.variables[index]) || !program.variables[index].dimensions.empty();
    });
    return globals;
  }
  std::vector<Index> chosen;
  std::istringstream list(*wanted + ",");
  for (std::string item; std::getline(list, item, ',');) {
    const std::string name = on_one_line(item);
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
      throw InputError(fmt::format("`--of` names `{}`, which is no global of the model{}", name,
                                   did_you_mean(name, names)));
    const Index index = globals[static_cast<std::size_t>(found - names.begin())];
    if (!has_plain_values(program.variables[index])) {
      throw InputError(fmt::format("`--of` names `{}`, which is not of type `int`, `bool` or an enum", name));
    }
    if (std::ranges::find(chosen, index) == chosen.end()) chosen.push_back(index);
  }
  return chosen;
}

Command outcomes_command() {
  return {.name = "outcomes",
          .summary = "As check, and list the values that globals can end with",
          .example = "heddle outcomes models/lost-update.hed --of count",
          .operand = "MODEL",
          .flags = outcome_flags() + model_flags() + search_flags(),
          .run = run_outcomes};
}

}  // namespace heddle::cli
