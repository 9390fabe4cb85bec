#pragma once

#include <compare>
#include <cstdint>

namespace heddle {

/// A stretch of a model's text. Line 0 means "nowhere".
struct Place {
  std::uint32_t line = 0;    ///< From 1.
  std::uint32_t column = 0;  ///< From 1, in characters.
  std::uint32_t begin = 0;   ///< Byte offsets into `Source::text()`.
  std::uint32_t end = 0;

  friend auto operator<=>(const Place&, const Place&) = default;
};

}  // namespace heddle
