#include "checker/result/scene.hpp"

#include <fmt/format.h>

namespace heddle {

std::string SceneView::Variable::text() const {
  if (dimensions.empty()) return values.front();
  std::vector<std::string> parts = values;
  for (std::size_t inner = dimensions.size() - 1; inner > 0 && hidden == 0; --inner) {
    std::vector<std::string> rows;
    for (auto row = parts.begin(); row != parts.end(); row += dimensions[inner])
      rows.push_back(fmt::format("[{}]", fmt::join(row, row + dimensions[inner], ", ")));
    parts = std::move(rows);
  }
  return fmt::format("[{}{}]", fmt::join(parts, ", "),
                     hidden == 0 ? "" : fmt::format(", and {} more", hidden));
}

}  // namespace heddle
