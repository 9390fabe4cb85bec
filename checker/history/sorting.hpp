#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>

#include "checker/history/history.hpp"

namespace heddle::history {

/// A stable radix sort of words by their upper halves, none of which is above `largest`.
void sort_by_upper_half(Big<std::uint64_t>& words, std::uint32_t largest);

/// The numbers below `count`, sorted by the signed 64-bit `key` of each. Equal keys keep their order.
template <class Key>
[[nodiscard]] Indices sorted_by(std::size_t count, Key key) {
  Indices order(count);
  if (count < 200) {
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Index i) { return std::pair<std::int64_t, Index>(key(i), i); });
    return order;
  }
  // Each word holds half of a key over its number. Most keys lie so close together that one half will do.
  Big<std::uint64_t> words(count);
  std::int64_t least = key(0);
  std::int64_t most = least;
  for (Index i = 0; i < count; ++i) {
    const std::int64_t own = key(i);
    least = std::min(least, own);
    most = std::max(most, own);
    words[i] = static_cast<std::uint64_t>(own) << 32U | i;
  }
  const auto base = static_cast<std::uint64_t>(least);
  const std::uint64_t range = static_cast<std::uint64_t>(most) - base;
  for (std::uint64_t& word : words) word -= base << 32U;
  sort_by_upper_half(words, static_cast<std::uint32_t>(std::min<std::uint64_t>(range, UINT32_MAX)));
  if (range > UINT32_MAX) {
    for (std::uint64_t& word : words) {
      const auto i = static_cast<Index>(word);
      word = (static_cast<std::uint64_t>(key(i)) - base) >> 32U << 32U | i;
    }
    sort_by_upper_half(words, static_cast<std::uint32_t>(range >> 32U));
  }
  std::ranges::transform(words, order.begin(), [](std::uint64_t word) { return static_cast<Index>(word); });
  return order;
}

/// Cuts `order` into runs with the same key, and visits each.
template <class Key, class Visit>
void for_each_run(std::span<const Index> order, Key key, Visit visit) {
  for (std::size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    const auto shared = key(order[begin]);
    for (end = begin + 1; end < order.size() && key(order[end]) == shared;) ++end;
    visit(order.subspan(begin, end - begin));
  }
}

}  // namespace heddle::history
