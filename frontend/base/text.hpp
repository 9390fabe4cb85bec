#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace heddle {

[[nodiscard]] constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
/// With `_`, as in a name.
[[nodiscard]] constexpr bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

/// Nothing unless all of the text is a number of this type.
template <class Integer>
[[nodiscard]] std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
  Integer number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// Any bytes as one line of valid UTF-8 that cannot steer a terminal. A tab or a newline becomes a space;
/// other control characters are spelt out, as in `<U+001B>`.
[[nodiscard]] std::string printable(std::string_view text);

/// The same for each line of a text, whose newlines and tabs stay.
[[nodiscard]] std::string printable_lines(std::string_view text);

/// The candidate of which `word` is most likely a misspelling, if any is near enough.
[[nodiscard]] std::optional<std::string> closest(std::string_view word,
                                                 std::span<const std::string> candidates);

/// The end of a message about an unknown word: "; did you mean `...`?", or nothing.
[[nodiscard]] std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);

}  // namespace heddle
