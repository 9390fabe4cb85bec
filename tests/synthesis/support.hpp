#pragma once

#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "tests/support/run.hpp"

namespace heddle::test {

inline std::string content_of(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// The same on every platform, which the standard distributions are not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int below(int count) { return static_cast<int>(engine_() % static_cast<std::uint64_t>(count)); }
  std::string one_of(const std::vector<std::string>& items) { return items[engine_() % items.size()]; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace heddle::test
