#pragma once

#include <cstdint>
#include <cstdlib>
#include <vector>

#include "frontend/ir/instruction.hpp"

/// An `int` as a list of words. With 8-bit words, -515 (-0x203) is
///
///     length: -2      words: | 3 | 2 | what was last stored there ... |
namespace heddle::ir {

/// Room for the largest magnitude, which is 2 to the 31.
[[nodiscard]] constexpr Index words_per_int(int word_bits) {
  return static_cast<Index>((31 + word_bits) / word_bits);
}

struct WordList {
  std::int32_t length = 0;  ///< With the sign of the value.
  std::vector<std::int32_t> words;
};

[[nodiscard]] inline WordList words_of(std::int32_t value, int word_bits) {
  WordList list;
  const std::int64_t base = std::int64_t{1} << word_bits;
  for (std::int64_t rest = std::abs(std::int64_t{value}); rest != 0 || list.words.empty(); rest /= base) {
    list.words.push_back(static_cast<std::int32_t>(rest % base));
    list.length += value < 0 ? -1 : 1;
  }
  return list;
}

/// Words of different writes may make a value that does not fit in 32 bits.
[[nodiscard]] inline std::int64_t assemble(std::int32_t length, const std::uint32_t* words, int word_bits) {
  std::int64_t magnitude = 0;
  for (std::int32_t i = 0; i < std::abs(length); ++i) magnitude += std::int64_t{words[i]} << (i * word_bits);
  return length < 0 ? -magnitude : magnitude;
}

}  // namespace heddle::ir
