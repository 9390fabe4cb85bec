#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "frontend/base/diagnostic.hpp"
#include "frontend/base/place.hpp"
#include "frontend/base/source.hpp"

namespace heddle::syntax {

inline constexpr std::size_t max_name_length = 255;

enum class TokenKind : std::uint8_t {
  name,     ///< Also a word that has a meaning only in some places, such as `until`.
  keyword,  ///< A reserved word.
  number,
  string,  ///< With its quotes.
  symbol,
  invalid,  ///< Already reported.
  end,
};

struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view text;
  Place place;
};

/// The tokens of `source`, which must outlive them. The last is `end`.
[[nodiscard]] std::vector<Token> tokenise(const Source& source, Diagnostics& diagnostics);

}  // namespace heddle::syntax
