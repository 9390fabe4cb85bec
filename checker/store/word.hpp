#pragma once

#include <xxhash.h>

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace heddle {

using Word = std::uint32_t;
using Words = std::span<const Word>;

/// A vector of words whose first word is its own length.
using State = std::vector<Word>;

/// A whole `State`, compressed. It has a meaning only under the `Tree` that gave it.
using Root = std::uint64_t;

/// The number of a state: its position in the order in which a search has found them.
using Node = std::uint32_t;

struct Change {
  Word address = 0;
  Word value = 0;
};

[[nodiscard]] inline std::uint64_t hash(Words words, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(words.data(), words.size_bytes(), seed);
}

[[nodiscard]] inline std::uint64_t hash(std::uint64_t key) { return XXH3_64bits(&key, sizeof key); }

struct WordsHash {
  std::size_t operator()(Words words) const { return hash(words); }
};

/// Mixes a root into its top bits, for half the price of `hash`. A search does this for every transition.
[[nodiscard]] inline std::uint64_t scramble(std::uint64_t key) {
  key *= 0x9E37'79B9'7F4A'7C15U;
  return (key ^ key >> 32U) * 0xBF58'476D'1CE4'E5B9U;
}

/// Adds a value to a hash.
[[nodiscard]] inline std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  return std::rotl(scramble(seed ^ value), 32) + value;
}

/// A place among 2^`bits` in a cache, where a collision costs only time.
[[nodiscard]] inline std::size_t cache_place(std::uint64_t key, unsigned bits) {
  return key * 0x9E37'79B9'7F4A'7C15U >> (64U - bits);
}

/// g++ takes a function that only prefetches for one without effect, and drops its calls. The `asm` is an
/// effect.
inline void prefetch(const void* place) {
  __builtin_prefetch(place);
  asm volatile("");
}

}  // namespace heddle
