#include <fmt/format.h>

#include <filesystem>
#include <sstream>

#include "checker/analysis/repair/earlier_repair.hpp"
#include "checker/analysis/repair/synthesise.hpp"
#include "checker/report/repair_report.hpp"
#include "checker/result/wording.hpp"
#include "checker/tools/cli/model.hpp"
#include "checker/platform/output_file.hpp"
#include "checker/tools/cli/verify.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {
namespace {

/// The names of all `--within` flags, each of which may list several.
std::vector<std::string> names_within(const Call& call) {
  std::vector<std::string> names;
  if (!call.flags.contains("--within")) return names;
  std::istringstream list(fmt::format("{},", fmt::join(call.flags.at("--within"), ",")));
  for (std::string item; std::getline(list, item, ',');) names.push_back(on_one_line(item));
  return names;
}

bool may_replace(const std::string& path, const Call& call, const Inquiry& inquiry) {
  std::error_code error;
  if (is_stream(path) || !std::filesystem::exists(path, error) || std::filesystem::is_empty(path, error))
    return true;
  try {
    return is_repair_of(inquiry, compile_options(call), *read_source(path, inquiry.watch));
  } catch (const InputError&) {
    return false;  // It is no text, or cannot be read.
  }
}

Report run_fix(Call& call) {
  const std::optional output = call.flag("-o");
  if (output) require_writable(*output);
  ModelJob job(call);
  if (output && !call.flag("--force") && !may_replace(*output, call, job.inquiry())) {
    throw InputError(
        fmt::format("{} is neither the model nor a repair of it; `--force` replaces it", *output));
  }
  Synthesis found = synthesise(job.inquiry(),
                               {.compile = compile_options(call),
                                .domain = domain_of(call, Domain::Auto),
                                .lists_all = call.flag("--all").has_value(),
                                .within = names_within(call)},
                               [](const Inquiry& each) { return verify(each); });
  static_cast<void>(job.finish());  // A low limit on memory must not keep the file from being written.
  std::vector<std::string>& notes = found.result.notes;
  if (output && found.result.verdict() == Verdict::Verified) {
    found.result.stopped =
        until_stopped([&] { write_whole(*output, found.repairs.front().text, call.budget->watch); });
  }
  if (output && found.result.verdict() == Verdict::Verified) {
    notes.push_back((found.repairs.size() > 1 ? "the first repair is in " : "the result is in ") + *output);
  } else if (output) {
    notes.push_back(*output + " was not written");
  }
  return job.report(found.result, [&](const Circumstances& run) {
    return report_of(found, run, call.flag("--explain").has_value());
  });
}

}  // namespace

Command fix_command() {
  return {
      .name = "fix",
      .summary = "Find the least atomic sections that make a model correct",
      .example = "heddle fix models/fix/three-threads.hed --all --explain",
      .operand = "MODEL",
      .flags =
          Flags{{"--all", "", "List every minimal repair, not only the best"},
                {"--explain", "", "Show each failing run, and what was learnt from it"},
                {"-o", "FILE", "Write the model with the best repair"},
                {"--force", "", "Let -o replace a file that is neither the model nor a repair of it"},
                {"--within", "FUNCTION", "Put sections only in this function or thread; it may be repeated"},
                domain_flag(Domain::Auto)} +
          model_flags() + search_flags(),
      .run = run_fix};
}

}  // namespace heddle::cli
