#pragma once

#include <memory>

#include "checker/machine/system.hpp"

namespace heddle {

/// The features that a program needs. This is the one place that knows them all.
[[nodiscard]] std::shared_ptr<FeatureSet> features_of(const ir::Program& program);

[[nodiscard]] inline System system_of(const ir::Program& program, const Setup& setup, Watch& watch) {
  return {program, setup, watch, features_of(program)};
}

}  // namespace heddle
