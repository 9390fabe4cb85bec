#pragma once

#include "checker/search/search.hpp"

namespace heddle {

/// Takes the samples of an `Exploration` from a search that has ended.
void add_samples(Exploration& result, Driver& driver, const SearchOptions& options, const Watch& watch);

}  // namespace heddle
