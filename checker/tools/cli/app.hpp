#pragma once

#include <string>
#include <vector>

#include "checker/platform/network.hpp"
#include "checker/report/report.hpp"
#include "checker/result/thresholds.hpp"

namespace heddle::cli {

/// Where the words of a command go.
struct Terminal {
  bool colours_output = false;
  bool colours_errors = false;
  bool shows_progress = false;
  std::size_t columns = 0;  ///< 0 if that is not known.
};

/// Runs one command line, given without the program's name. Bad usage and bad input are reports too.
/// With a `network`, each of its processes must run it.
[[nodiscard]] Report execute(const std::vector<std::string>& arguments, const Terminal& terminal = {},
                             Network* network = nullptr, const Thresholds& thresholds = {});

}  // namespace heddle::cli
