#pragma once

#include "checker/machine/feature.hpp"

/// What an unknown environment does to an open program: it may write a location just before each read.
namespace heddle::environment {

/// Adds nothing unless the program is open.
void add(const ir::Program& program, FeatureSet& features);

}  // namespace heddle::environment
