#include "checker/tools/cli/app.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdio>

#include "checker/platform/output_file.hpp"
#include "checker/tools/cli/command.hpp"

namespace heddle::cli {
namespace {

/// Rewrites one line of a terminal, or else adds a line every ten seconds. It must not allocate, since that
/// may throw while the limit on memory holds.
class ProgressLine {
 public:
  void operator()(const Progress& progress) {
    std::array<char, 192> line{};
    std::array<char, 80> level{};
    if (const Frontier& frontier = progress.frontier; frontier.depth > 0)
      fmt::format_to_n(level.data(), level.size() - 1, "depth {}, frontier {} and {}, ",
                       fmt::group_digits(frontier.depth), fmt::group_digits(frontier.size), frontier.trend());
    if (progress.is_last) {
      next_ = 0;
      if (overwrites_) fmt::format_to_n(line.data(), line.size() - 1, "\r\x1b[K");
    } else if (overwrites_ || progress.seconds >= next_) {
      next_ = progress.seconds + 10;
      fmt::format_to_n(line.data(), line.size() - 1, "{}searching: {} states, {}{} MB, {:.0f} s{}",
                       overwrites_ ? "\r" : "", fmt::group_digits(progress.states), level.data(),
                       progress.memory >> 20U, progress.seconds, overwrites_ ? "\x1b[K" : "\n");
    }
    static_cast<void>(std::fputs(line.data(), stderr));
  }

 private:
  bool overwrites_ = is_terminal(Console::Error);
  double next_ = 0;
};

}  // namespace

Report execute(const std::vector<std::string>& arguments, const Terminal& terminal, Network* network,
               const Thresholds& thresholds) {
  try {
    const Request request = parse_request(arguments);
    if (network != nullptr && request.command != nullptr && request.command->name != "check" &&
        request.command->name != "outcomes")
      throw InputError("several processes can run only `check` and `outcomes`; use `heddle`");
    Call call{request,
              {.colour = terminal.colours_output, .tells_all = request.story == StoryForm::Full},
              nullptr,
              network};
    call.job.thresholds = thresholds;
    if (terminal.columns != 0) call.style.columns = terminal.columns;
    if (terminal.shows_progress) call.job.on_progress = ProgressLine();
    return perform(call, terminal.colours_errors);
  } catch (const std::exception& error) {
    return report_of(error, nullptr, {terminal.colours_output}, false);
  }
}

}  // namespace heddle::cli
