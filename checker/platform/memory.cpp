#include "checker/platform/memory.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>
#include <memory>
#include <mutex>
#include <new>
#include <utility>

#include "checker/platform/control_group.hpp"

namespace heddle {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
constexpr std::size_t cache_line = 64;
constexpr std::size_t page = 4096;
constexpr std::size_t huge_page = std::size_t{2} << 20U;
#ifdef __EMSCRIPTEN__
constexpr std::size_t least_mapped =
    unlimited;  // WebAssembly has one range of memory, and cannot unmap a part.
#else
constexpr std::size_t least_mapped = std::size_t{64} << 10U;
#endif
/// What the process holds without asking `operator new`: code, libraries and stacks.
constexpr std::size_t baseline = std::size_t{6} << 20U;

std::atomic<std::size_t> used{baseline};
std::atomic<std::size_t> limit{unlimited};
std::mutex limits_mutex;
MemoryLimit* newest_limit = nullptr;

/// After a refusal there is this much more, for reporting it, until most of the memory is free again.
constexpr std::size_t grace = std::size_t{16} << 20U;
std::atomic<bool> has_grace{false};

[[noreturn]] void refuse() {
  has_grace = true;
  throw std::bad_alloc();
}

void check_room(std::size_t bytes) {
  if (bytes > unlimited / 2) refuse();
  const std::size_t wanted = used.load(std::memory_order_relaxed) + bytes;
  if (has_grace && wanted < limit / 2) has_grace = false;
  if (wanted > limit && (!has_grace || wanted - limit > grace)) refuse();
}

/// What this thread has taken or freed, and not yet entered in `used`. An atomic sum for each block would
/// cost as much as `malloc` does.
thread_local std::ptrdiff_t unentered = 0;
thread_local bool has_settler = false;
constexpr std::ptrdiff_t most_unentered = 16384;

void settle() {
  used.fetch_add(static_cast<std::size_t>(std::exchange(unentered, 0)), std::memory_order_relaxed);
}

struct Settler {
  Settler() = default;
  Settler(const Settler&) = delete;
  Settler& operator=(const Settler&) = delete;
  ~Settler() { settle(); }
};

void enter(std::ptrdiff_t bytes) {
  unentered += bytes;
  if (std::abs(unentered) < most_unentered && has_settler) [[likely]] {
    return;
  }
  has_settler = true;
  thread_local const Settler at_end_of_thread;
  settle();
}

void* charged(void* block) {
  if (block == nullptr) refuse();
  enter(static_cast<std::ptrdiff_t>(malloc_usable_size(block)));
  return block;
}

constexpr std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

/// Maps a little more and trims it, since only an aligned range gets huge pages.
void* map_pages(std::size_t bytes) {
  check_room(bytes);
  const std::size_t padding = bytes >= huge_page ? huge_page : 0;
  void* const mapped =
      mmap(nullptr, bytes + padding, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) refuse();
  used += bytes;
  if (padding == 0) return mapped;
  void* aligned = mapped;
  std::size_t rest = bytes + padding;
  std::align(huge_page, bytes, aligned, rest);
  if (aligned != mapped) munmap(mapped, bytes + padding - rest);
  munmap(static_cast<char*>(aligned) + bytes, rest - bytes);
  prefer_huge_pages(aligned, bytes);
  return aligned;
}

std::size_t address_space() {
  std::size_t allowed = unlimited;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit cap{}; getrlimit(resource, &cap) == 0) allowed = std::min<std::size_t>(allowed, cap.rlim_cur);
  }
  return allowed;
}

}  // namespace

void* allocate_counted(std::size_t bytes) {
  check_room(bytes);
  return charged(std::malloc(std::max<std::size_t>(bytes, 1)));
}

void* allocate_counted(std::size_t bytes, std::size_t alignment) {
  check_room(bytes);
  return charged(std::aligned_alloc(alignment, round_up(std::max<std::size_t>(bytes, 1), alignment)));
}

void free_counted(void* block) {
  enter(-static_cast<std::ptrdiff_t>(malloc_usable_size(block)));
  std::free(block);
}

MemoryLimit::MemoryLimit(std::size_t bytes) : bytes_(bytes) {
  const std::lock_guard guard(limits_mutex);
  older_ = std::exchange(newest_limit, this);
  limit = bytes;
  has_grace = false;
}

// Jobs on different threads may end in any order.
MemoryLimit::~MemoryLimit() {
  const std::lock_guard guard(limits_mutex);
  MemoryLimit** link = &newest_limit;
  while (*link != this) link = &(*link)->older_;
  *link = older_;
  limit = newest_limit == nullptr ? unlimited : newest_limit->bytes_;
}

MemoryCharge::~MemoryCharge() { used -= bytes_; }

void MemoryCharge::add(std::size_t bytes) {
  check_room(bytes);
  used += bytes;
  bytes_ += bytes;
}

std::size_t default_memory_limit() {
  const auto physical =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return std::min({physical, control_group_memory().value_or(unlimited), address_space()}) / 4 * 3;
}

// Each reserves a stack and an arena of `malloc`, out of the quarter that the default limit leaves.
std::size_t affordable_threads() { return 1 + address_space() / 4 / (std::size_t{72} << 20U); }

std::size_t memory_in_use() { return used; }

std::size_t peak_resident_memory() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::size_t>(usage.ru_maxrss) << 10U;
}

std::size_t resident_memory() {
  std::size_t mapped = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

void prefer_huge_pages(void* block, std::size_t bytes) { madvise(block, bytes, MADV_HUGEPAGE); }

Pages::Pages(std::size_t bytes) {
  if (bytes < least_mapped) {
    block_ = {std::memset(allocate_counted(bytes, cache_line), 0, bytes), Free{bytes}};
  } else {
    block_ = {map_pages(round_up(bytes, page)), Free{round_up(bytes, page)}};
  }
}

void Pages::Free::operator()(void* block) const {
  if (bytes < least_mapped) {
    free_counted(block);
  } else {
    munmap(block, bytes);
    used -= bytes;
  }
}

}  // namespace heddle
