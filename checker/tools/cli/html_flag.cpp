#include "checker/tools/cli/html_flag.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "checker/report/html.hpp"
#include "checker/result/wording.hpp"
#include "checker/story/scenery.hpp"
#include "checker/platform/output_file.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/heddle/syntax/parse.hpp"
#include "frontend/ir/program.hpp"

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
  if (path.extension() == ".html" || path.extension() == ".htm" || is_stream(path) ||
      !std::filesystem::is_regular_file(path, error))
    return;
  constexpr std::string_view doctype = "<!doctype html>";
  std::string start(doctype.size(), ' ');
  if (std::ifstream(path).read(start.data(), std::ssize(start)).gcount() > 0 && start != doctype)
    throw InputError(fmt::format("`--html` would overwrite {}, which is no HTML file", path.string()));
}

/// Shows the flags and the `-D` values of the run, and marks each constant that they override.
void add_settings(Report& report, const Source& source) {
  Panel panel{.title = "Settings of this run"};
  const std::vector<syntax::Constant> constants = syntax::parse(source).constants;
  for (const std::string& define : report.json.value("defines", std::vector<std::string>())) {
    panel.list.push_back(fmt::format("`-D {}`", define));
    for (const syntax::Constant& constant : constants) {
      if (constant.name.text == on_one_line(define.substr(0, define.find('='))))
        report.page.remarks[constant.name.place.line] += "  // ran with -D " + define;
    }
  }
  for (const auto& [name, value] : report.json.value("flags", std::map<std::string, std::string>())) {
    std::string flag = name;
    std::ranges::replace(flag, '_', '-');
    panel.list.push_back(fmt::format("`--{} {}`", flag, value));
  }
  if (!panel.list.empty()) report.page.panels.push_back(std::move(panel));
}

void mark_imposed_form(Exhibit& exhibit, const ir::Program& program) {
  for (const ir::Function& function : program.functions) {
    for (const ir::Instruction& at : function.code) {
      if (at.op == ir::Op::Begin) exhibit.remarks[at.place.line] = "  // ran at the form " + exhibit.form;
    }
  }
}

void add_films(Report& report, const Source& source, const Call& call) {
  const std::string form = report.json.value(Json::json_pointer("/schedule/form"), "");
  for (Exhibit& exhibit : report.page.exhibits) {
    const Execution& execution = exhibit.violation.story.execution;
    if (!execution.program) continue;
    if (exhibit.form.empty()) exhibit.form = form;
    if (!exhibit.form.empty()) mark_imposed_form(exhibit, *execution.program);
    const std::optional stopped =
        until_stopped([&] { exhibit.film = film_of(execution, source, call.budget->watch); });
    if (stopped) {
      report.page.panels.push_back(
          {.title = exhibit.title,
           .list = {"This cannot be stepped through: " + stop_text(*stopped, call.budget->limits())}});
    }
  }
}

/// Without room for the executions, the page has only the rest.
std::string page_within_limits(Report& report, const Call& call) {
  const Source* const source =
      call.source && call.source->name() == call.operands.front() ? call.source.get() : nullptr;
  const MemoryLimit limit = call.budget->limit_memory();
  if (source != nullptr) add_settings(report, *source);
  try {
    if (source != nullptr) add_films(report, *source, call);
    return html_of(report, source);
  } catch (const std::bad_alloc&) {
    report.page.exhibits.clear();
    return html_of(report, source);
  }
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
  Watch& watch = call.budget->watch;
  const Reprieve reprieve(watch);
  if (const std::optional stopped =
          until_stopped([&] { write_whole(*path, page_within_limits(report, call), watch); }))
    report.add_note(fmt::format("{} was not written: {}", *path, stop_text(*stopped, call.budget->limits())));
  return report;
}

}  // namespace heddle::cli
