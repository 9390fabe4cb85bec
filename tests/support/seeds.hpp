#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace heddle::test {

/// How many seeds a property test tries: `usual`, unless HEDDLE_SEEDS says otherwise.
inline std::uint64_t seeds(std::uint64_t usual) {
  const char* const wanted = std::getenv("HEDDLE_SEEDS");
  return wanted == nullptr ? usual : std::stoull(wanted);
}

/// The seed that a property test starts at: 0, unless HEDDLE_FIRST_SEED says otherwise.
inline std::uint64_t first_seed() {
  const char* const wanted = std::getenv("HEDDLE_FIRST_SEED");
  return wanted == nullptr ? 0 : std::stoull(wanted);
}

}  // namespace heddle::test
