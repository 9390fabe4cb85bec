#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "checker/lab/lab.hpp"
#include "checker/result/wording.hpp"
#include "checker/tools/cli/app.hpp"
#include "checker/tools/cli/expectation.hpp"
#include "checker/tools/cli/model.hpp"
#include "checker/tools/cli/model_files.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {

namespace fs = std::filesystem;

namespace {

/// The flags of `test` itself come last, and so win.
std::vector<std::string> command_line(const Expectation& expectation, const fs::path& model,
                                      const Call& call) {
  std::vector<std::string> arguments = expectation.arguments;
  arguments.insert(arguments.begin() + 1, model.string());
  for (const Flag& flag : search_flags()) {
    if (const std::optional value = call.flag(flag.name))
      arguments.insert(arguments.end(), {flag.name, *value});
  }
  return arguments;
}

Report run_test(Call& call) {
  Report report;
  Json failures = Json::array();
  std::size_t passed = 0;
  std::size_t labs = 0;
  for (const fs::path& model : models_in(call.operands)) {
    if (was_interrupted()) break;
    call.source.reset();
    call.source = read_source_as_part(model, call);
    if (lab::is_lab(*call.source)) {
      ++labs;
      continue;
    }
    for (const Expectation& expectation : expectations_in(*call.source)) {
      if (was_interrupted()) break;
      // The file may be a pipe, which can be read only once.
      const auto supply = [&](const CompileOptions& /*options*/) { return call.source; };
      const std::optional got =
          expectation.mismatch(answer_to(command_line(expectation, model, call), {}, supply).report);
      if (!got) ++passed;
      if (!got || was_interrupted()) continue;
      const std::string command = fmt::to_string(fmt::join(expectation.arguments, " "));
      report.text += printable(fmt::format("{}:{}: {}: wanted {}, got {}", model.string(), expectation.line,
                                           command, expectation.wanted, *got)) +
                     '\n';
      failures.push_back({{"model", model.string()},
                          {"line", expectation.line},
                          {"command", command},
                          {"wanted", expectation.wanted},
                          {"got", *got}});
    }
  }
  if (was_interrupted()) {
    report.verdict = Verdict::Incomplete;
    report.text += call.style.banner(report.verdict) + "  the tests were interrupted\n";
  } else if (passed + failures.size() == 0) {
    throw InputError(labs > 0 ? "found only labs, which need a submission; try `heddle grade`"
                              : "found no `// expect:` line, so nothing was tested");
  } else if (!failures.empty()) {
    report.verdict = Verdict::Violated;
  }
  report.text +=
      fmt::format("{} passed, {} failed{}\n", passed, failures.size(),
                  labs == 0 ? "" : fmt::format("; {} left for `heddle grade`", counted(labs, "lab")));
  report.json = {{"verdict", name(report.verdict)},
                 {"passed", passed},
                 {"failed", failures.size()},
                 {"failures", failures}};
  return report;
}

}  // namespace

Command test_command() {
  return {.name = "test",
          .summary = "Run the `// expect:` lines of models, in files and folders",
          .example = "heddle test models --reduce none",
          .operand = "PATH...",
          .flags = search_flags(),
          .run = run_test,
          .limits_each_part = true};
}

}  // namespace heddle::cli
