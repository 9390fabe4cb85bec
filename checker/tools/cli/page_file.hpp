#pragma once

#include <string>

#include "checker/tools/cli/command.hpp"

namespace heddle::cli {

/// Throws `InputError` if the page of `--html` cannot be written, or would replace what it should not. Call
/// it before the search, which may be long.
void check_page_path(const Request& request);

/// Writes the page of a report. If a limit keeps it from that, the report gets a note.
void write_page(const std::string& path, Report& report, Call& call);

}  // namespace heddle::cli
