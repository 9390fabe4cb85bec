// Stands in for checker/tools/cli/history_command.cpp, so that the linker leaves out the readers of histories
// and their library.

#include "checker/tools/cli/command.hpp"

namespace heddle::cli {

Command history_command() {
  return {.name = "history",
          .summary = "Not in the WebAssembly build",
          .operand = "FILE...",
          .run = [](Call& /*call*/) -> Report {
            throw InputError("the WebAssembly build does not read histories");
          }};
}

}  // namespace heddle::cli
