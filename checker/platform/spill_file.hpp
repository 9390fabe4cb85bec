#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>

#include "checker/platform/memory.hpp"

namespace heddle {

/// A nameless file in TMPDIR, for data that need not stay in memory. It counts towards the memory limit if
/// its file system keeps it in memory. Errors throw `std::system_error`. Workers may read it at the same
/// time.
class SpillFile {
 public:
  SpillFile();

  void append(std::span<const std::byte> bytes);
  /// Fills `out` with the bytes from `offset` on.
  void read(std::size_t offset, std::span<std::byte> out) const;

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  bool is_in_memory_ = false;
  MemoryCharge charge_;
};

}  // namespace heddle
