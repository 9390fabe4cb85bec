#include "checker/cli/html_flag.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "checker/cli/output_file.hpp"
#include "checker/report/html.hpp"
#include "checker/story/scenery.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {
namespace {

bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::error_code error;
  if (std::filesystem::equivalent(first, second, error)) return true;
  return !resolved(first).empty() && resolved(first) == resolved(second);
}

/// Before the search, which may be long.
void check_page_path(const Call& call, const std::filesystem::path& path) {
  refuse_to_overwrite_input(call, path);
  if (const std::optional other = call.flag("-o"); other && is_same_file(*other, path))
    throw InputError("`--html` and `-o` name the same file");
  std::error_code error;
  require_writable(path);
  // As in `heddle history --html *.jsonl`, where the name of the page was forgotten.
  if (path.extension() == ".html" || path.extension() == ".htm" ||
      !std::filesystem::is_regular_file(path, error))
    return;
  constexpr std::string_view doctype = "<!doctype html>";
  std::string start(doctype.size(), ' ');
  if (std::ifstream(path).read(start.data(), std::ssize(start)).gcount() > 0 && start != doctype)
    throw InputError(fmt::format("`--html` would overwrite {}, which is no HTML file", path.string()));
}

}  // namespace

void refuse_to_overwrite_input(const Call& call, const std::string& path) {
  std::vector<std::string> inputs = call.operands;
  for (const char* const flag : {"--equals", "--load"}) {
    if (const std::optional input = call.flag(flag)) inputs.push_back(*input);
  }
  if (std::error_code error; std::filesystem::is_regular_file("/dev/stdin", error))
    inputs.emplace_back("/dev/stdin");
  for (const std::string& input : inputs) {
    if (is_same_file(input, path))
      throw InputError(fmt::format("{} is an input, and is not overwritten", path));
  }
}

Command with_html(Command command) {
  command.flags.push_back({"--html", "FILE", "Also write the result as a web page that needs no other file"});
  return command;
}

Report run_with_page(const Command& command, Call& call) {
  const std::optional path = call.flag("--html");
  if (!path) return command.run(call);
  check_page_path(call, *path);
  Report report = command.run(call);
  const bool has_one_model = call.source && call.source->name() == call.operands.front();
  for (Exhibit& exhibit : report.page.exhibits) {
    const Execution& execution = exhibit.violation.story.execution;
    // If some thread's next step passes a limit of heddle's own, the page does without the film.
    if (has_one_model && execution.program)
      static_cast<void>(until_stopped([&] { exhibit.film = film_of(execution, *call.source); }));
  }
  write_whole(*path, html_of(report, has_one_model ? call.source.get() : nullptr));
  return report;
}

}  // namespace heddle::cli
