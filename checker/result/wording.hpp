#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/base/text.hpp"

namespace heddle {

/// `1,234,567`
[[nodiscard]] std::string with_commas(std::int64_t number);
/// `1 state`, `2,000 states`. The plural takes an `s` unless it is given.
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view one, std::string_view many = {});
/// `a`, `a and b`, `a, b and c`
[[nodiscard]] std::string listed(std::span<const std::string> items, std::string_view last_joint = "and");
/// `9 MB`, `2.5 GB`
[[nodiscard]] std::string in_bytes(std::uint64_t bytes);
/// With each run of white space as one space, and none at the ends.
[[nodiscard]] std::string on_one_line(std::string_view text);

/// The items between commas, each on one line. An empty text has one empty item.
[[nodiscard]] std::vector<std::string> split_list(std::string_view text, char separator = ',');

/// Cut at a space, with ` ...` added, if it is longer than `most` bytes.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t most);
/// A line of a model without its `//` comment, unless it has a string.
[[nodiscard]] std::string_view without_comment(std::string_view line);

}  // namespace heddle
