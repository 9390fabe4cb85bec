#include "checker/result/scene.hpp"

#include <fmt/format.h>

namespace heddle {

std::string SceneView::Variable::text() const {
  if (dimensions.empty()) return values.front();
  return fmt::format("[{}{}]", fmt::join(values, ", "),
                     hidden == 0 ? "" : fmt::format(", and {} more", hidden));
}

}  // namespace heddle
