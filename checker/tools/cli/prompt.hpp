#pragma once

#include <istream>
#include <optional>
#include <string>

namespace heddle::cli {

/// Whether a person types standard input and sees standard output.
[[nodiscard]] bool is_interactive();

// These give the next line, without its end; nothing after the last.

/// It shows a prompt, and the line can be edited and recalled.
[[nodiscard]] std::optional<std::string> read_typed_line();
[[nodiscard]] std::optional<std::string> read_script_line(std::istream& script);

}  // namespace heddle::cli
