#pragma once

#include <map>
#include <span>
#include <string>

#include "frontend/heddle/compile/check/context.hpp"

namespace heddle::compiler {

/// Applies the model's `option` lines, and then the overrides.
void apply_options(Context& context, std::span<const syntax::Option> lines,
                   const std::map<std::string, std::string>& overrides);

}  // namespace heddle::compiler
