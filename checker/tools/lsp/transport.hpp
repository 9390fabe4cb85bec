#pragma once

#include <istream>
#include <optional>
#include <string>

#include "checker/report/report.hpp"

/// The Language Server Protocol, version 3.17.
namespace heddle::lsp {

/// The content of the next message; nothing once the input ends. A bad header throws `InputError`.
[[nodiscard]] std::optional<std::string> read_message(std::istream& input);
/// A message with its header.
[[nodiscard]] std::string framed(Json message);

}  // namespace heddle::lsp
