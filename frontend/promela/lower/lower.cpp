#include "frontend/promela/lower/lower.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

#include "frontend/promela/lower/process.hpp"
#include "frontend/promela/lower/properties.hpp"

namespace heddle::promela {
namespace {

/// `never` stands for all never claims, whatever their names.
std::vector<std::string> properties_in(const std::string& list, const Model& model) {
  std::vector<std::string> names;
  boost::split(names, list, [](char c) { return c == ','; });
  if (model.claims.empty() || std::erase(names, "never") == 0) return names;
  for (const Proctype& claim : model.claims) names.push_back(claim.name);
  return names;
}

ir::Semantics semantics_of(const Model& model, const CompileOptions& options) {
  ir::Semantics semantics;

  semantics.report_races = false;
  semantics.fairness = ir::Fairness::None;
  semantics.deadlock = ir::DeadlockRule::Standstill;
  for (const auto& [name, value] : options.options) {
    const std::string setting = fmt::format("{} {}", name, value);
    if (name == "fairness") {
      semantics.fairness = value == "weak"     ? ir::Fairness::Weak
                           : value == "strong" ? ir::Fairness::Strong
                                               : ir::Fairness::None;
    } else if (name == "deadlock") {
      semantics.deadlock = value == "ignore" ? ir::DeadlockRule::Ignore : ir::DeadlockRule::Standstill;
    } else if (name == "assertions") {
      semantics.report_assertions = value != "ignore";
    } else if (name == "property") {
      semantics.only_properties = properties_in(value, model);
    } else if (name != "language" && name != "include" && setting != "races ignore" &&
               setting != "leaks ignore" && setting != "memory sc") {
      std::string flag = name;
      std::ranges::replace(flag, '_', '-');
      throw InputError(fmt::format("`--{} {}` does not apply to Promela", flag, value));
    }
  }
  return semantics;
}

void add_threads(Globals& globals) {
  const Facts& facts = globals.facts;
  for (Index index = 0; index < facts.census.families.size(); ++index) {
    const Family& family = facts.census.families[index];
    ir::Thread thread{.name = process_name(facts, index, 0), .function = index, .count = family.count};
    if (!family.pid) {
      ir::Dormancy& dormant = thread.dormant.emplace(
          ir::Dormancy{globals.started[index], family.is_unbounded, facts.tracks_lives, {}});
      for (Index seat = 0; seat < family.count; ++seat)
        dormant.names.push_back(process_name(facts, index, seat));
    }
    globals.program.threads.push_back(std::move(thread));
  }
}

}  // namespace

ir::Program lower(const Model& model, const CompileOptions& options) {
  ir::Program program;
  program.semantics = semantics_of(model, options);
  const Facts facts(model, program.semantics);
  // A wait for `_nr_pr == 1` never ends beside a claim. That is no fault of the model's, and pan does not
  // look.
  const auto is_process = [](Index user) { return user != no_index; };
  const auto is_about_deadlock = [](const auto& option) { return option.first == "deadlock"; };
  if (facts.census.claims != 0 &&
      std::ranges::any_of(facts.uses.variables[model.process_count].users, is_process) &&
      std::ranges::none_of(options.options, is_about_deadlock))
    program.semantics.deadlock = ir::DeadlockRule::Ignore;
  Globals globals(facts, program);
  // Each family's function has the family's number.
  program.functions.resize(facts.census.families.size());
  for (Index family = 0; family < facts.census.families.size(); ++family) {
    ir::Function function = function_of(globals, family);
    program.functions[family] = std::move(function);
  }
  add_threads(globals);
  add_properties(globals);
  return program;
}

}  // namespace heddle::promela
