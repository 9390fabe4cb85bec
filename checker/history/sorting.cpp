#include "checker/history/sorting.hpp"

#include <bit>

namespace heddle::history {

void sort_by_upper_half(Big<std::uint64_t>& words, std::uint32_t largest) {
  if (largest == 0) return;
  constexpr unsigned widest_digit = 11;  // The counters stay in the first cache.
  const auto bits = static_cast<unsigned>(std::bit_width(largest));
  const unsigned passes = (bits + widest_digit - 1) / widest_digit;
  const unsigned width = (bits + passes - 1) / passes;
  const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
  Big<std::uint64_t> sorted(words.size());
  for (unsigned shift = 32; shift < 32 + bits; shift += width) {
    std::vector<Index> starts(mask + 1);
    for (const std::uint64_t word : words) ++starts[word >> shift & mask];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), Index{0});
    for (const std::uint64_t word : words) sorted[starts[word >> shift & mask]++] = word;
    words.swap(sorted);
  }
}

}  // namespace heddle::history
