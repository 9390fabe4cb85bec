#pragma once

#include <optional>
#include <string>

namespace heddle::cli {

/// Whether a person types standard input and sees standard output.
[[nodiscard]] bool is_interactive();

/// The next line of standard input, without its end; nothing after the last. With `edits` it shows a prompt,
/// and the line can be edited and recalled.
[[nodiscard]] std::optional<std::string> read_command_line(bool edits);

}  // namespace heddle::cli
