#pragma once

#include <cstddef>
#include <cstdint>

#include "checker/result/thresholds.hpp"
#include "checker/store/word.hpp"

namespace heddle {

class Searcher;

struct SearchOptions {
  std::size_t jobs = 1;
  bool scouts = true;
  std::uint64_t max_states = UINT64_MAX;  ///< Beside the limit of the watch.
  Thresholds thresholds;
  bool samples_evenly = false;     ///< Even if it is not stopped; see `Exploration::even_sample`.
  bool ends_once_partial = false;  ///< It ends with the first level in which a step leaves paths out.
  const State* start = nullptr;    ///< In normal form. By default, the initial state.
  Searcher* searcher = nullptr;    ///< Runs `search` in place of this process alone.
};

}  // namespace heddle
