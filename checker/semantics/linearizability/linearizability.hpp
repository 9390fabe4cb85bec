#pragma once

#include <set>

#include "checker/machine/step.hpp"
#include "checker/machine/system.hpp"

/// Checks the calls and returns of a model's operations against their sequential specification.
namespace heddle::linearizability {

/// Adds nothing unless the program has a `linearizable`.
void add(const ir::Program& program, FeatureSet& features);

/// For a return that no order explains: the results that some order would.
[[nodiscard]] std::set<Word> possible_results(System& system, const Fault& fault);

}  // namespace heddle::linearizability
