#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "checker/store/word.hpp"

namespace heddle::linearizability {

/// Remembers a function from three words to one. When it is half full it forgets all, and grows if it may.
class TransitionCache {
 public:
  using Key = std::array<Word, 3>;

  /// The first word of a key may not be all ones, and `compute` may not use this cache.
  template <class Compute>
  [[nodiscard]] Word get(const Key& key, Compute compute) {
    Entry* entry = &find(key);
    if (entry->key == key) return entry->value;
    if (++used_ > entries_.size() / 2) {
      bits_ = std::min(bits_ + 2, most_bits);
      entries_.assign(std::size_t{1} << bits_, {});
      used_ = 1;
      entry = &find(key);
    }
    *entry = {key, compute()};
    return entry->value;
  }

 private:
  static constexpr unsigned most_bits = 18;
  static constexpr Word vacant = ~Word{0};

  struct Entry {
    Key key{vacant};
    Word value = 0;
  };

  Entry& find(const Key& key) {
    std::size_t place = cache_place(scramble(std::uint64_t{key[0]} << 32U | key[1]) + key[2], bits_);
    while (entries_[place].key[0] != vacant && entries_[place].key != key)
      place = (place + 1) & (entries_.size() - 1);
    return entries_[place];
  }

  unsigned bits_ = 6;
  std::size_t used_ = 0;
  std::vector<Entry> entries_{std::size_t{1} << bits_};
};

}  // namespace heddle::linearizability
