#pragma once

#include <cstdint>
#include <string>

namespace heddle {

/// A small Promela model whose verdict is unknown, for comparing one search with another. Most of its
/// statements are valid end states, so that a deadlock seldom hides the rest.
std::string random_promela(std::uint64_t seed);

}  // namespace heddle
