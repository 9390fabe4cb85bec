#include "checker/tools/cli/job.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "checker/result/wording.hpp"
#include "checker/platform/team.hpp"
#include "checker/platform/pause.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {
namespace {

constexpr std::uint64_t most_jobs = 1024;

/// A positive number, and what follows it.
std::optional<std::pair<double, std::string>> split_number(const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !std::isfinite(number) || number <= 0) return std::nullopt;
  std::string unit = on_one_line(end);
  std::ranges::transform(unit, unit.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
  return std::pair(number, unit);
}

}  // namespace

std::string option_name(const std::string& flag) {
  std::string name = flag.substr(2);
  std::ranges::replace(name, '-', '_');
  return name;
}

Flags job_flags() {
  return {{"--jobs", "N", "Workers to use (default: one for each core)"},
          {"--max-memory", "SIZE",
           "Stop at this much memory, such as 500M or 2G (default: most of what there is)"},
          {"--max-time", "SECONDS", "Stop after this long"}};
}

std::optional<std::string> Settings::text(const std::string& flag) const {
  if (std::optional given = call_.flag(flag)) return given;
  const auto option = options_.find(option_name(flag));
  return option == options_.end() ? std::nullopt : std::optional(option->second.value);
}

void Settings::refuse(const std::string& flag, const std::string& wanted) const {
  const bool is_flag = call_.flag(flag).has_value();
  throw InputError(is_flag ? Place{} : options_.at(option_name(flag)).place,
                   fmt::format("`{}` needs {}, not `{}`", is_flag ? flag : option_name(flag), wanted,
                               text(flag).value_or("")));
}

std::optional<std::uint64_t> Settings::count(const std::string& flag, std::uint64_t least,
                                             std::uint64_t most) const {
  const std::optional given = text(flag);
  if (!given) return std::nullopt;
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(given->data(), given->data() + given->size(), number);
  if (error == std::errc() && *end == '\0' && least <= number && number <= most) return number;
  refuse(flag, most == UINT64_MAX ? fmt::format("a whole number of at least {}", least)
                                  : fmt::format("a whole number from {} to {}", least, most));
}

std::optional<std::uint64_t> Settings::bytes(const std::string& flag) const {
  const std::optional given = text(flag);
  if (!given) return std::nullopt;
  if (const auto number = split_number(*given)) {
    double bytes = number->first;
    for (const std::string prefix : {"", "K", "M", "G", "T"}) {
      const std::array spellings{prefix, prefix + "B", prefix + "IB"};
      if (std::ranges::find(spellings, number->second) != spellings.end())
        return static_cast<std::uint64_t>(std::min(bytes, 0x1p62));
      bytes *= 1024;
    }
  }
  refuse(flag, "a size such as 500M or 2G");
}

std::optional<double> Settings::seconds(const std::string& flag) const {
  const std::optional given = text(flag);
  if (!given) return std::nullopt;
  const auto number = split_number(*given);
  if (!number || (!number->second.empty() && number->second != "S"))
    refuse(flag, "a number of seconds above 0");
  return number->first;
}

Limits limits_of(const Settings& settings) {
  return {settings.bytes("--max-memory").value_or(default_memory_limit()), settings.seconds("--max-time"),
          settings.count("--max-states", 1)};
}

Job::Job(const Call& call, const Settings& settings)
    : watch(call.budget->watch),
      jobs(std::min(settings.count("--jobs", 1, most_jobs).value_or(Team::cores()), affordable_threads())),
      limits(limits_of(settings)),
      budget_(*call.budget),
      style_(call.style) {
  budget_.set(limits);
  if (call.shows_progress)
    progress_ = std::jthread([this](const std::stop_token& done) { show_progress(done); });
  memory_limit_.emplace(limits.memory);
}

Circumstances Job::finish(std::string file) {
  memory_limit_.reset();
  progress_ = {};
  return {.file = std::move(file),
          .limits = limits,
          .seconds = budget_.elapsed(),
          .peak_memory = peak_resident_memory(),
          .style = style_};
}

// It must not allocate: that may throw while the limit on memory holds.
void Job::show_progress(const std::stop_token& done) const {
  const bool overwrites = isatty(STDERR_FILENO) != 0;
  bool has_shown = false;
  for (double pause = 1; pause_for(pause, done); pause = overwrites ? 0.25 : 10) {
    std::array<char, 128> line{};
    fmt::format_to_n(line.data(), line.size() - 1, "{}searching: {} states, {} MB, {:.0f} s{}",
                     overwrites ? "\r" : "", fmt::group_digits(watch.states()), memory_in_use() >> 20U,
                     budget_.elapsed(), overwrites ? "\x1b[K" : "\n");
    has_shown = std::fputs(line.data(), stderr) >= 0;
  }
  if (has_shown && overwrites) static_cast<void>(std::fputs("\r\x1b[K", stderr));
}

}  // namespace heddle::cli
