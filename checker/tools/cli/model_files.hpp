#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace heddle::cli {

/// The paths, with each folder replaced by the `.hed` files below it, in the order of their names.
[[nodiscard]] std::vector<std::filesystem::path> models_in(const std::vector<std::string>& paths);

}  // namespace heddle::cli
