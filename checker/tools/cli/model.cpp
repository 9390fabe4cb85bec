#include "checker/tools/cli/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "checker/lab/lab.hpp"
#include "checker/platform/input_file.hpp"
#include "checker/result/wording.hpp"
#include "checker/story/names.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/heddle/compile/compile.hpp"
#include "frontend/passes/passes.hpp"

namespace heddle::cli {
namespace {

Flags semantic_flags() {
  return {{"--races", "", "Whether a race is a violation", {"report", "ignore"}},
          {"--granularity", "", "What one action is", {"access", "statement", "word"}},
          {"--word-bits", "N", "The size of a word, from 1 to 31 (default: 8)"},
          {"--leaks", "", "Whether losing an object without `delete` is a violation", {"ignore", "report"}},
          {"--wakeups", "", "Whether a waiter may wake without a signal", {"spurious", "exact"}},
          {"--fairness", "", "Which executions count for `ltl` properties", {"weak", "strong", "none"}}};
}

ir::Program compile_whole(const Source& source, const CompileOptions& options) {
  try {
    return compile(source, options);
  } catch (const InputError&) {
    if (!lab::lacks_submission(source)) throw;
    throw InputError(fmt::format("{0} is a lab, which needs a submission; try `heddle grade {0} SUBMISSION`",
                                 source.name()));
  }
}

}  // namespace

por::Reductions reductions_of(const Settings& settings) {
  const std::map<std::string, bool por::Reductions::*> known{{"local", &por::Reductions::local},
                                                             {"sharing", &por::Reductions::sharing},
                                                             {"por", &por::Reductions::por},
                                                             {"symmetry", &por::Reductions::symmetry}};
  const std::string given = settings.text("--reduce").value_or("all");
  if (given == "all" || given == "none")
    return given == "all" ? por::Reductions::all() : por::Reductions::none();
  por::Reductions reductions;
  std::istringstream list(given + ",");
  for (std::string item; std::getline(list, item, ',');) {
    const auto found = known.find(on_one_line(item));
    if (found == known.end())
      settings.refuse("--reduce", "`all`, `none`, or a list out of `local`, `sharing`, `por` and `symmetry`");
    reductions.*found->second = true;
  }
  return reductions;
}

Flags model_flags() { return Flags{{"-D", "NAME=VALUE", "Override a `const`"}} + semantic_flags(); }

Flags search_flags() {
  return Flags{{"--reduce", "LIST", "all (default), none, or some of local,sharing,por,symmetry"}} +
         job_flags() + Flags{{"--max-states", "N", "Stop past this many states"}};
}

Flag domain_flag(Domain usual) {
  return {"--domain",
          "",
          fmt::format("How integers are held (default: {})", name(usual)),
          {domain_names.begin(), domain_names.end()}};
}

Domain domain_of(const Call& call, Domain usual) {
  const std::optional given = call.flag("--domain");
  return given ? static_cast<Domain>(std::ranges::find(domain_names, *given) - domain_names.begin()) : usual;
}

CompileOptions compile_options(const Call& call) {
  CompileOptions wanted;
  if (call.flags.contains("-D")) wanted.defines = call.flags.at("-D");
  for (const Flag& flag : semantic_flags()) {
    if (const std::optional value = call.flag(flag.name))
      wanted.options.try_emplace(option_name(flag.name), *value);
  }
  return wanted;
}

std::shared_ptr<const Source> read_source(const std::string& path, const Watch& watch) {
  return std::make_shared<const Source>(path, read_bytes(path, Source::max_bytes, watch));
}

std::shared_ptr<const Source> read_source_as_part(const std::string& path, const Call& call) {
  Budget part;
  part.set(limits_of(Settings(call)));
  return read_source(path, part.watch);
}

Model load_model(Call& call, const std::string& path, const std::map<std::string, std::string>& options) {
  CompileOptions wanted = compile_options(call);
  for (const auto& [name, value] : options) wanted.options[name] = value;
  call.source.reset();
  const MemoryLimit limit = call.budget->limit_memory();
  call.source = call.supply && path == call.operands.front() ? call.supply(wanted)
                                                             : read_source(path, call.budget->watch);
  Model model{call.source, compile_whole(*call.source, wanted)};
  passes::prepare(model.program);
  return model;
}

ModelJob::ModelJob(Call& call, const std::map<std::string, std::string>& options)
    : model(load_model(call, call.operands.front(), options)),
      settings(call, model.program.search_options),
      budget_(*call.budget),
      given_(compile_options(call)),
      reductions_(reductions_of(settings)),
      job_(call, settings) {}

Circumstances ModelJob::finish() {
  constexpr std::size_t most_constants_shown = 4;
  Circumstances run = job_.finish(model.source->name());
  run.flags = given_.options;
  run.defines = given_.defines;
  if (!model.program.semantics.report_races) run.unchecked.emplace_back("races");
  const std::vector<ir::Constant>& constants = model.program.constants;
  for (const ir::Constant& constant : constants) {
    if (!constant.overridden && constants.size() > most_constants_shown) continue;
    const Scalar value = value_of(model.program, constant.type, constant.value);
    run.settings.push_back(
        std::visit([&](const auto& plain) { return fmt::format("{} = {}", constant.name, plain); }, value));
  }
  return run;
}

Report ModelJob::report(const Result& result, const std::function<Report(const Circumstances&)>& build) {
  const Circumstances run = finish();
  try {
    const MemoryLimit limit = budget_.limit_memory();
    return build(run);
  } catch (const std::bad_alloc&) {
    return abridged_report_of(result, run);
  }
}

Report ModelJob::report(const Result& result) {
  return report(result, [&](const Circumstances& run) { return report_of(result, run); });
}

}  // namespace heddle::cli
