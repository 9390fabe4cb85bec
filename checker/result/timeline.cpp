#include "checker/result/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

namespace heddle {

std::string_view name(Bar::Role role) {
  constexpr std::array<std::string_view, 3> names{"operation", "stuck", "band"};
  return names.at(static_cast<std::size_t>(role));
}

std::string draw_timeline(std::span<const Bar> bars) {
  // Each distinct call or return gets a column; on a tie, the calls come first.
  std::vector<std::pair<std::int64_t, bool>> events;
  std::size_t who_width = 0;
  std::uint32_t last_line = 0;
  for (const Bar& bar : bars) {
    events.emplace_back(bar.call, false);
    if (bar.ret) events.emplace_back(*bar.ret, true);
    who_width = std::max(who_width, bar.who.size());
    last_line = std::max(last_line, bar.line);
  }
  std::ranges::sort(events);
  events.erase(std::ranges::unique(events).begin(), events.end());
  const std::size_t scale = events.size() <= 16 ? 3 : events.size() <= 28 ? 2 : 1;
  const auto column = [&](std::int64_t time, bool returns) {
    return scale * (std::ranges::lower_bound(events, std::pair(time, returns)) - events.begin());
  };
  const std::size_t width = scale * events.size() + 1;
  std::string text;
  for (const Bar& bar : bars) {
    std::string row(column(bar.call, false), ' ');
    row += '|';
    row.resize(bar.ret ? column(*bar.ret, true) : width - 1, '-');
    row += bar.ret ? '|' : '>';
    if (last_line != 0) text += fmt::format("  line {:>{}}", bar.line, std::to_string(last_line).size());
    if (who_width != 0) text += fmt::format("  {:<{}}", bar.who, who_width);
    text += fmt::format("  {:<{}}  {}\n", row, width, bar.what);
  }
  return text;
}

}  // namespace heddle
