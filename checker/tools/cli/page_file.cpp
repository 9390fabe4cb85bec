#include "checker/tools/cli/page_file.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "checker/platform/output_file.hpp"
#include "checker/report/html.hpp"

namespace heddle::cli {
namespace {

void add_films(Page& page, const Source& source, Job& job) {
  for (Exhibit& exhibit : page.exhibits) {
    const Execution& execution = exhibit.violation.story.execution;
    if (!execution.program) continue;
    if (const std::optional stopped = until_stopped([&] { exhibit.film = film(job, source, execution); })) {
      page.panels.push_back(
          {.title = exhibit.title,
           .list = {"This cannot be stepped through: " + stop_text(*stopped, job.limits())}});
    }
  }
}

/// Without room for the executions, the page has only the rest.
std::string page_within_limits(Report& report, Call& call) {
  const Source* const source =
      call.source && call.source->name() == call.request.operands.front() ? call.source.get() : nullptr;
  Page& page = report.page;
  if (source != nullptr && !page.settings.empty())
    page.panels.push_back({.title = "Settings of this run", .list = page.settings});
  std::string html;
  call.job.within_memory([&] {
    try {
      if (source != nullptr) add_films(page, *source, call.job);
      html = html_of(report, source);
    } catch (const std::bad_alloc&) {
      page.exhibits.clear();
      html = html_of(report, source);
    }
  });
  return html;
}

}  // namespace

void check_page_path(const Request& request) {
  const std::filesystem::path path = request.html.value_or("");
  std::vector<std::string> inputs = request.operands;
  inputs.insert(inputs.end(), {request.equals.value_or(""), request.load.value_or("")});
  refuse_to_overwrite(inputs, path);
  if (request.output && is_same_file(*request.output, path))
    throw InputError("`--html` and `-o` name the same file");
  std::error_code error;
  require_writable(path);
  // As in `heddle history --html *.jsonl`, where the name of the page was forgotten.
  if (path.extension() == ".html" || path.extension() == ".htm" || is_stream(path) ||
      !std::filesystem::is_regular_file(path, error))
    return;
  constexpr std::string_view doctype = "<!doctype html>";
  std::string start(doctype.size(), ' ');
  if (std::ifstream(path).read(start.data(), std::ssize(start)).gcount() > 0 && start != doctype)
    throw InputError(fmt::format("`--html` would overwrite {}, which is no HTML file", path.string()));
}

void write_page(const std::string& path, Report& report, Call& call) {
  const Reprieve reprieve(call.job.watch);
  if (const std::optional stopped =
          until_stopped([&] { write_whole(path, page_within_limits(report, call), call.job.watch); }))
    report.add_note(fmt::format("{} was not written: {}", path, stop_text(*stopped, call.job.limits())));
}

}  // namespace heddle::cli
