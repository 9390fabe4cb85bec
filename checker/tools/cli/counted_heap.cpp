// Replaces the global `operator new`, so that every container counts towards the memory limit. Only programs
// link this file. The library leaves the operator alone, and samples the resident memory instead.

#include <new>

#include "checker/platform/memory.hpp"

// A sanitizer brings all forms of these operators, and they must stay a set.
#ifndef HEDDLE_SANITIZED
namespace {
[[maybe_unused]] const bool is_announced = heddle::is_heap_counted = true;
}

// The standard library's array and nothrow forms call these.
void* operator new(std::size_t bytes) { return heddle::allocate_counted(bytes); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return heddle::allocate_counted(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { heddle::free_counted(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { heddle::free_counted(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { heddle::free_counted(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  heddle::free_counted(block);
}
#endif
