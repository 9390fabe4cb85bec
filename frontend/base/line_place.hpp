#pragma once

#include <cstdint>

#include "frontend/base/source.hpp"

namespace heddle {

/// The whole of a line, which the source must have.
[[nodiscard]] inline Place place_of_line(const Source& source, std::uint32_t number) {
  const std::string_view line = source.line(number);
  const auto begin = static_cast<std::uint32_t>(line.data() - source.text().data());
  return {number, 1, begin, begin + static_cast<std::uint32_t>(line.size())};
}

}  // namespace heddle
