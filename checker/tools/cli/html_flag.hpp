#pragma once

#include <string>

#include "checker/tools/cli/command.hpp"

namespace heddle::cli {

/// The command, with `--html` among its flags.
[[nodiscard]] Command with_html(Command command);

/// Runs a command, and writes its page if `--html` asks for one.
[[nodiscard]] Report run_with_page(const Command& command, Call& call);

/// Throws `InputError` if `path` is a file that the call reads.
void refuse_to_overwrite_input(const Call& call, const std::string& path);

}  // namespace heddle::cli
