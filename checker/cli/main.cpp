#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string_view>
#include <system_error>

#include "checker/cli/app.hpp"

namespace {

bool takes_colour(int descriptor) {
  const auto setting = [](const char* name) {
    const char* const value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return isatty(descriptor) != 0 && setting("NO_COLOR").empty() && setting("TERM") != "dumb";
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): `execute` turns exceptions into reports
int main(int argc, char** argv) {
  using heddle::Verdict;
  // A closed pipe or a full quota then shows as a failed write, which gets a message.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  const auto [report, wants_json] = heddle::cli::execute(
      {argv + 1, argv + argc}, {takes_colour(STDOUT_FILENO), takes_colour(STDERR_FILENO), true});
  if (wants_json) {
    std::cout << report.json.dump(-1, ' ', true, heddle::Json::error_handler_t::replace) << '\n';
  } else if (!report.is_told) {
    (report.verdict == Verdict::Error || report.is_refusal ? std::cerr : std::cout) << report.text;
  }
  if (std::cout.flush()) return static_cast<int>(report.verdict);
  std::cerr << "heddle: error: cannot write the result: " << std::generic_category().message(errno) << '\n';
  return static_cast<int>(Verdict::Error);
}
