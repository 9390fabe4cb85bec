#pragma once

#include "checker/machine/feature.hpp"

/// Software transactional memory: the four forms, the check of serializability, and the abstract program.
namespace heddle::transactions {

/// Adds nothing to a program that runs as it is and has no transaction.
void add(const ir::Program& program, FeatureSet& features);

}  // namespace heddle::transactions
