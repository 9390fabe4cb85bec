#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#endif

// The few operations of a hash table that some processors do in one instruction, and the same for any.
namespace heddle {

struct PlainProcessor {
  /// A set of slots of a 64-byte bucket, as bits. Its lowest is the first that holds `value` or 0.
  template <class Slot>
  [[nodiscard]] static unsigned equal_or_empty(const Slot* bucket, Slot value) {
    unsigned places = 0;
    for (unsigned i = 0; i < 64 / sizeof(Slot); ++i)
      places |= (static_cast<unsigned>(bucket[i] == value) | static_cast<unsigned>(bucket[i] == 0)) << i;
    return places;
  }

  /// The bits of `word` that `mask` picks, side by side.
  [[nodiscard]] static std::uint64_t gather_bits(std::uint64_t word, std::uint64_t mask) {
    std::uint64_t gathered = 0;
    for_each_run(mask, [&](std::uint64_t run, int gap) { gathered |= (word & run) >> gap; });
    return gathered;
  }

  /// The inverse of `gather_bits`.
  [[nodiscard]] static std::uint64_t scatter_bits(std::uint64_t word, std::uint64_t mask) {
    std::uint64_t scattered = 0;
    for_each_run(mask, [&](std::uint64_t run, int gap) { scattered |= word << gap & run; });
    return scattered;
  }

 private:
  /// Calls `visit(run, gap)` for each run of ones in `mask`, with the number of zeros below it.
  template <class Visit>
  static void for_each_run(std::uint64_t mask, Visit visit) {
    for (int gap = 0, end = 0; mask != 0;) {
      const std::uint64_t run = mask & ~(mask + (mask & -mask));
      gap += __builtin_ctzll(run) - end;
      end = 64 - __builtin_clzll(run);
      visit(run, gap);
      mask ^= run;
    }
  }
};

#ifdef __x86_64__

/// Marks a function that may use `VectorProcessor`. Call it only if that `is_present`.
#define HEDDLE_WITH_VECTORS [[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]]

// NOLINTBEGIN(portability-simd-intrinsics): PlainProcessor is the portable form
struct VectorProcessor {
  [[nodiscard]] static bool is_present() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  }

  HEDDLE_WITH_VECTORS static unsigned equal_or_empty(const std::uint32_t* bucket, std::uint32_t value) {
    const __m256i wanted = _mm256_set1_epi32(static_cast<int>(value));
    unsigned places = 0;
    for (unsigned half = 0; half < 2; ++half) {
      const __m256i slots = _mm256_load_si256(reinterpret_cast<const __m256i*>(bucket) + half);
      const __m256i hits = _mm256_cmpeq_epi32(slots, wanted) | _mm256_cmpeq_epi32(slots, __m256i{});
      places |= static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(hits))) << (8 * half);
    }
    return places;
  }

  HEDDLE_WITH_VECTORS static unsigned equal_or_empty(const std::uint64_t* bucket, std::uint64_t value) {
    const __m256i wanted = _mm256_set1_epi64x(static_cast<long long>(value));
    unsigned places = 0;
    for (unsigned half = 0; half < 2; ++half) {
      const __m256i slots = _mm256_load_si256(reinterpret_cast<const __m256i*>(bucket) + half);
      const __m256i hits = _mm256_cmpeq_epi64(slots, wanted) | _mm256_cmpeq_epi64(slots, __m256i{});
      places |= static_cast<unsigned>(_mm256_movemask_pd(_mm256_castsi256_pd(hits))) << (4 * half);
    }
    return places;
  }

  HEDDLE_WITH_VECTORS static std::uint64_t gather_bits(std::uint64_t word, std::uint64_t mask) {
    return _pext_u64(word, mask);
  }
  HEDDLE_WITH_VECTORS static std::uint64_t scatter_bits(std::uint64_t word, std::uint64_t mask) {
    return _pdep_u64(word, mask);
  }
};
// NOLINTEND(portability-simd-intrinsics)

#else

#define HEDDLE_WITH_VECTORS

struct VectorProcessor : PlainProcessor {
  [[nodiscard]] static bool is_present() { return false; }
};

#endif

}  // namespace heddle
