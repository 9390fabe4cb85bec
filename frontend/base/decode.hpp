#pragma once

#include <string>
#include <string_view>

namespace heddle {

/// The one place where the bytes of an input become text. It gives valid UTF-8 without a byte order mark.
/// Each sequence that is not UTF-8 becomes U+FFFD, so a reader must not take two strings with that
/// character for equal. It may be given a whole file, or one in pieces that end with a line.
///
/// Throws `InputError`, which calls the input `name`, if there is a null byte: UTF-16 has them, and so do
/// binary files.
[[nodiscard]] std::string decode_text(std::string_view bytes, std::string_view name);

}  // namespace heddle
