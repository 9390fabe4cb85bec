#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace heddle {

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
