#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "checker/platform/output_file.hpp"
#include "checker/platform/signals.hpp"
#include "checker/report/printing.hpp"
#include "checker/tools/cli/app.hpp"
#include "frontend/base/diagnostic.hpp"

namespace {

using heddle::Console;

bool takes_colour(Console stream) {
  const auto setting = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return is_terminal(stream) && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
}

void print(const heddle::Report& report, bool wants_json) {
  constexpr std::size_t batch = 1U << 16U;
  const bool is_complaint = !wants_json && (report.verdict == heddle::Verdict::Error || report.is_refusal);
  const Console stream = is_complaint ? Console::Error : Console::Output;
  std::string pending;
  const auto sink = [&](std::string_view piece) {
    pending += piece;
    if (pending.size() < batch) return;
    heddle::write_result(stream, pending);
    pending.clear();
  };
  if (wants_json) {
    heddle::print_json(report, sink);
  } else if (!report.is_told) {
    heddle::print_text(report, sink);
  }
  heddle::write_result(stream, pending);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): `execute` turns exceptions into reports
int main(int argc, char** argv) {
  using heddle::Verdict;
  heddle::handle_signals();
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const heddle::Report report = heddle::cli::execute(
      arguments,
      {takes_colour(Console::Output), takes_colour(Console::Error), true, columns_of(Console::Output)});
  // Bad usage gets JSON too, so this cannot be left to the parser.
  const bool wants_json = std::ranges::count(arguments, "--json") != 0;
  try {
    print(report, wants_json);
    return static_cast<int>(report.verdict);
  } catch (const heddle::InputError& error) {
    std::cerr << "heddle: error: " << error.what() << '\n';
    return static_cast<int>(Verdict::Error);
  }
}
