#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

namespace heddle {

/// `malloc` and `free` that count towards the limit. The first two throw `std::bad_alloc` past it.
[[nodiscard]] void* allocate_counted(std::size_t bytes);
[[nodiscard]] void* allocate_counted(std::size_t bytes, std::size_t alignment);
void free_counted(void* block);

/// Set by a program whose `operator new` calls those. Otherwise only `Pages` and `MemoryCharge` are counted.
inline bool is_heap_counted = false;

/// While it is the newest, a counted allocation that would take the process past `bytes` throws
/// `std::bad_alloc`. The first refusal raises the limit a little, so that there is room to unwind and to
/// report.
class MemoryLimit {
 public:
  explicit MemoryLimit(std::size_t bytes);
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;
  ~MemoryLimit();

 private:
  std::size_t bytes_;
  MemoryLimit* older_ = nullptr;
};

/// Counts memory that the process holds outside its heap, such as a file on tmpfs, while it lives.
class MemoryCharge {
 public:
  MemoryCharge() = default;
  MemoryCharge(const MemoryCharge&) = delete;
  MemoryCharge& operator=(const MemoryCharge&) = delete;
  ~MemoryCharge();

  /// Throws `std::bad_alloc` as an allocation would.
  void add(std::size_t bytes);

 private:
  std::size_t bytes_ = 0;
};

/// Most of what the machine, the process's control group and its `ulimit` allow.
[[nodiscard]] std::size_t default_memory_limit();
[[nodiscard]] std::size_t memory_in_use();
/// How many threads a cap on the address space leaves room for. TBB aborts if it cannot start one.
[[nodiscard]] std::size_t affordable_threads();
[[nodiscard]] std::size_t resident_memory();
[[nodiscard]] std::size_t peak_resident_memory();
void prefer_huge_pages(void* block, std::size_t bytes);

/// Zeroed memory for a hash table, aligned to a cache line. A large block comes straight from the kernel,
/// on huge pages, and goes straight back.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes);

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(block_.get());
  }

 private:
  struct Free {
    std::size_t bytes;
    void operator()(void* block) const;
  };
  std::unique_ptr<void, Free> block_;
};

}  // namespace heddle
