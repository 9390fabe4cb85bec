#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <string_view>
#include <utility>

#include "checker/report/printing.hpp"
#include "checker/tools/cli/app.hpp"
#include "checker/platform/output_file.hpp"
#include "checker/platform/signals.hpp"
#include "frontend/base/diagnostic.hpp"

namespace {

bool takes_colour(int descriptor) {
  const auto setting = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return isatty(descriptor) != 0 && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
}

void print(const heddle::Report& report, bool wants_json) {
  constexpr std::size_t batch = 1U << 16U;
  const bool is_complaint = !wants_json && (report.verdict == heddle::Verdict::Error || report.is_refusal);
  const int descriptor = is_complaint ? STDERR_FILENO : STDOUT_FILENO;
  std::string pending;
  const auto sink = [&](std::string_view piece) {
    if ((pending += piece).size() >= batch) heddle::write_result(descriptor, std::exchange(pending, {}));
  };
  if (wants_json) {
    heddle::print_json(report, sink);
  } else if (!report.is_told) {
    heddle::print_text(report, sink);
  }
  heddle::write_result(descriptor, pending);
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): `answer_to` turns exceptions into reports
int main(int argc, char** argv) {
  using heddle::Verdict;
  heddle::handle_signals();
  const auto [report, wants_json] = heddle::cli::answer_to(
      {argv + 1, argv + argc}, {takes_colour(STDOUT_FILENO), takes_colour(STDERR_FILENO), true});
  try {
    print(report, wants_json);
    return static_cast<int>(report.verdict);
  } catch (const heddle::InputError& error) {
    std::cerr << "heddle: error: " << error.what() << '\n';
    return static_cast<int>(Verdict::Error);
  }
}
