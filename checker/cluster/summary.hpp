#pragma once

#include "checker/cluster/dictionary.hpp"
#include "checker/search/driver.hpp"

namespace heddle::cluster {

/// Adds to the summary of process 0 what all the others have seen. All call it together, once the
/// dictionary is up to date.
void collect(SearchSummary& summary, const System& system, Network& network, const Dictionary& dictionary);

}  // namespace heddle::cluster
