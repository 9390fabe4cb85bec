#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace heddle {

/// While it lives, an allocation that would take the process past `bytes` throws `std::bad_alloc`.
/// This file replaces `operator new`, so every container counts, whoever owns it. The first refusal
/// raises the limit a little, so that there is room to unwind and to report.
class MemoryLimit {
 public:
  explicit MemoryLimit(std::size_t bytes);
  MemoryLimit(const MemoryLimit&) = delete;
  MemoryLimit(MemoryLimit&&) = delete;
  MemoryLimit& operator=(const MemoryLimit&) = delete;
  MemoryLimit& operator=(MemoryLimit&&) = delete;
  ~MemoryLimit();

 private:
  std::size_t outer_;
};

/// Counts memory that the process holds outside its heap, such as a file on tmpfs, while it lives.
class MemoryCharge {
 public:
  MemoryCharge() = default;
  MemoryCharge(const MemoryCharge&) = delete;
  MemoryCharge(MemoryCharge&&) = delete;
  MemoryCharge& operator=(const MemoryCharge&) = delete;
  MemoryCharge& operator=(MemoryCharge&&) = delete;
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
[[nodiscard]] std::size_t peak_resident_memory();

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
