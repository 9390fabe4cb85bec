#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/base/source.hpp"
#include "frontend/ir/program.hpp"

namespace heddle {

struct CompileOptions {
  /// Each is `NAME=VALUE`, and overrides a `const`. Of two for one name, the last wins.
  std::vector<std::string> defines;
  /// By the names that `option` lines use. These beat the model's own.
  std::map<std::string, std::string> options;
};

/// Parses, checks and lowers a model. Throws `InputError` if it is not a valid one.
[[nodiscard]] ir::Program compile(const Source& source, const CompileOptions& options);

}  // namespace heddle
