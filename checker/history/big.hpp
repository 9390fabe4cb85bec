#pragma once

#include <cstddef>
#include <new>
#include <vector>

#include "checker/platform/memory.hpp"

namespace heddle::history {

/// Puts long arrays on huge pages. Most are written once, so page faults would cost more than the work.
template <class T>
struct HugePages {
  using value_type = T;
  static constexpr std::size_t page = std::size_t{2} << 20U;

  HugePages() = default;
  template <class Other>
  explicit HugePages(const HugePages<Other>& /*other*/) {}

  static T* allocate(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    if (bytes < page / 2) return static_cast<T*>(::operator new(bytes));
    const std::size_t whole = (bytes + page - 1) / page * page;
    void* const block = ::operator new(whole, std::align_val_t{page});
    prefer_huge_pages(block, whole);
    return static_cast<T*>(block);
  }
  static void deallocate(T* block, std::size_t count) {
    if (count * sizeof(T) < page / 2) {
      ::operator delete(block);
    } else {
      ::operator delete(block, std::align_val_t{page});
    }
  }
  friend bool operator==(HugePages, HugePages) { return true; }
};

/// A vector that may have an entry for every operation.
template <class T>
using Big = std::vector<T, HugePages<T>>;

}  // namespace heddle::history
