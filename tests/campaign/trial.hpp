#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle::test {

/// A random model, and a command to try on it.
struct Trial {
  std::string file;  ///< Its name says the language.
  std::string model;
  std::vector<std::string> command;  ///< With the flags that say what the model means.
  /// Flags for another way to search, which may end with no verdict but may never give a wrong one.
  std::vector<std::string> shortcut;
};

[[nodiscard]] Trial trial_of(std::uint64_t seed);

}  // namespace heddle::test
