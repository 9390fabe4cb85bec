#pragma once

#include <string>

#include "checker/result/scene.hpp"

namespace heddle {

/// In Graphviz's language.
[[nodiscard]] std::string dot_of(const Drawing& drawing, const std::string& title);

}  // namespace heddle
