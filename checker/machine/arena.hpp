#pragma once

#include <memory>
#include <memory_resource>
#include <span>

namespace heddle {

/// A copy that lives as long as `memory`. Nothing will destroy its items.
template <class T>
[[nodiscard]] std::span<T> copy_into(std::pmr::memory_resource& memory, std::span<const T> items) {
  static_assert(std::is_trivially_destructible_v<T>);
  if (items.empty()) return {};
  const std::span copy(std::pmr::polymorphic_allocator<T>(&memory).allocate(items.size()), items.size());
  std::ranges::uninitialized_copy(items, copy);
  return copy;
}

}  // namespace heddle
