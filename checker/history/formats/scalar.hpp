#pragma once

#include <optional>

#include "checker/history/formats/datum.hpp"

// Numbers, characters and instants have many spellings. These functions give one for each value.

namespace heddle::history {

/// A number, a character, a keyword or a symbol of EDN. `1N` is `1`, but `1.0` is not.
[[nodiscard]] Datum edn_atom(std::string_view token);

/// Nothing if the token is not a number of JSON. JSON has one type of number, so `1.0` is `1`.
[[nodiscard]] std::optional<Datum> json_number(std::string_view token);

/// The string after a tag, in one spelling if the tag is `#inst` or `#uuid`.
[[nodiscard]] std::string tagged_string(std::string_view tag, std::string text);

/// If the text begins with `\uXXXX`, or two of them for one character, appends it and gives the length read.
[[nodiscard]] std::size_t unescape_unicode(std::string_view text, std::string& out);

/// A time with every digit kept: its floor, and 36 decimal places in two halves.
struct ExactTime {
  std::int64_t whole = 0;
  std::array<std::int64_t, 2> fraction{};

  friend bool operator<(const ExactTime& a, const ExactTime& b) {
    return a.whole != b.whole ? a.whole < b.whole : a.fraction < b.fraction;
  }
};

/// Nothing if the datum is no number, or has too many digits.
[[nodiscard]] std::optional<ExactTime> exact_time(const Datum& number);

}  // namespace heddle::history
