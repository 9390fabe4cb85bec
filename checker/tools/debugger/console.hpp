#pragma once

#include "checker/tools/debugger/session.hpp"

namespace heddle::debugger {

/// Runs a session on standard input: with a prompt if a person types, or else as a script. If `is_silent`, it
/// prints nothing.
[[nodiscard]] Report run_console(Session& session, Job& job, bool is_silent);

}  // namespace heddle::debugger
