#include "checker/result/repair.hpp"

#include <fmt/format.h>

#include "checker/result/wording.hpp"

namespace heddle {

std::string lines_text(const std::vector<LineRange>& ranges, std::string_view last_joint) {
  std::vector<std::string> items;
  items.reserve(ranges.size());
  for (const LineRange range : ranges)
    items.push_back(range.from == range.to ? fmt::to_string(range.from)
                                           : fmt::format("{}-{}", range.from, range.to));
  const bool is_one = ranges.size() == 1 && ranges.front().from == ranges.front().to;
  return fmt::format("{} {}", is_one ? "line" : "lines", listed(items, last_joint));
}

}  // namespace heddle
