#include "checker/platform/input_file.hpp"
#include "checker/platform/output_file.hpp"
#include "checker/tools/cli/command.hpp"
#include "checker/tools/lsp/server.hpp"

namespace heddle::cli {

Command lsp_command() {
  const auto flags = [](Request& /*request*/) {
    return Flags{
        Flag{"--stdio", "", "Changes nothing; many editors pass it", [](const OptionText& /*given*/) {}}};
  };
  const auto run = [](Call& call) {
    // The protocol wants the exit code 1 of a server that was not shut down.
    Report report{{.verdict = Verdict::Violated}};
    if (until_stopped([&] {
          InputFile input(call.job.watch);
          const auto send = [](std::string_view text) { write_result(Console::Output, text); };
          if (lsp::serve(input, send)) report.verdict = Verdict::Verified;
        }))
      report.verdict = Verdict::Incomplete;
    return report;
  };
  return {.name = "lsp",
          .summary = "Serve an editor by the Language Server Protocol, on standard input and output",
          .example = "heddle lsp --stdio",
          .operand = "",
          .flags = flags,
          .run = run,
          .has_page = false};
}

}  // namespace heddle::cli
