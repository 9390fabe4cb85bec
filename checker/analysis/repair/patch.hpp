#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "frontend/base/source.hpp"

namespace heddle::synthesis {

/// Replaces a stretch of `Source::text()`.
struct Edit {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::string text;
};

struct Rewriting {
  std::string text;  ///< `Source::original()`, edited. A new line ends as its neighbour does.
  std::string diff;
};

/// Edits at one place keep their order. One that begins inside an earlier one is dropped.
[[nodiscard]] Rewriting apply(const Source& source, std::vector<Edit> edits);

}  // namespace heddle::synthesis
