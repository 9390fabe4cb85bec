#include "checker/tools/cli/model_files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {

namespace fs = std::filesystem;

std::vector<fs::path> models_in(const std::vector<std::string>& paths) {
  std::vector<fs::path> models;
  for (const fs::path path : paths) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      models.push_back(path);
      continue;
    }
    const auto first = std::ssize(models);
    for (fs::recursive_directory_iterator at(path, error), end; !error && at != end; at.increment(error)) {
      if (at->path().extension() == ".hed") models.push_back(at->path());
    }
    if (error)
      throw InputError(fmt::format("cannot read the folder `{}`: {}", path.string(), error.message()));
    std::sort(models.begin() + first, models.end());
  }
  return models;
}

}  // namespace heddle::cli
