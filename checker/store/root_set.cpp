#include "checker/store/root_set.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <utility>
#include <vector>

#include "checker/store/processor.hpp"

namespace heddle {
namespace {

/// Up to here a shard doubles. From here on it grows more slowly, to waste less.
constexpr std::size_t small_buckets = 2048;
/// From here on a shard with wide slots grows more slowly still.
constexpr std::size_t large_buckets = std::size_t{1} << 17U;
/// How many buckets past its own a root may lie. A table has as many more at its end, so nothing wraps.
constexpr std::size_t max_displacement = 62;
constexpr std::size_t bucket_bytes = 64;

std::size_t scale(std::uint64_t fraction, std::size_t buckets) { return (fraction >> 32U) * buckets >> 32U; }

template <class Processor>
struct WideSlots {
  using Slot = std::uint64_t;
  using Probe = Processor;

  WideSlots(std::size_t count, Root /*varying*/, Root /*first*/) : buckets(count) {}

  [[nodiscard]] static std::uint64_t encode(Root root) { return root; }
  [[nodiscard]] static Root decode(std::uint64_t code) { return code; }
  [[nodiscard]] std::size_t home(std::uint64_t code) const { return scale(scramble(code), buckets); }
  [[nodiscard]] static Slot slot_of(std::uint64_t code) { return code + 1; }
  [[nodiscard]] static std::uint64_t code_of(Slot slot, std::size_t /*bucket*/) { return slot - 1; }

  std::size_t buckets;
};

unsigned code_bits(Root varying) { return static_cast<unsigned>(std::max(32, std::popcount(varying))); }

/// Whether the codes of any two roots that one probe can meet differ in their lowest 31 bits.
bool fits_narrow_slots(std::size_t buckets, Root varying) {
  return (std::uint64_t{1} << 31U) / (max_displacement + 2) * buckets >> std::min(63U, code_bits(varying)) !=
         0;
}

template <class Processor>
struct NarrowSlots {
  using Slot = std::uint32_t;
  using Probe = Processor;
  static constexpr Slot taken = Slot{1} << 31U;
  static constexpr std::uint64_t factor = 0x9E37'79B9'7F4A'7C15U;
  static constexpr std::uint64_t inverse = 0xF1DE'83E1'9937'733DU;
  static_assert(factor * inverse == 1);

  NarrowSlots(std::size_t count, Root varying_bits, Root first)
      : buckets(count),
        varying(varying_bits),
        fixed(first & ~varying_bits),
        bits(code_bits(varying_bits)),
        mask((std::uint64_t{1} << bits) - 1) {}

  /// With `inverse`, this undoes what it does with `factor`.
  [[nodiscard]] std::uint64_t permute(std::uint64_t key, std::uint64_t by) const {
    key = key * by & mask;
    return (key ^ key >> (bits + 1) / 2) * by & mask;
  }
  [[nodiscard]] std::uint64_t encode(Root root) const {
    return permute(Processor::gather_bits(root, varying), factor);
  }
  [[nodiscard]] Root decode(std::uint64_t code) const {
    return Processor::scatter_bits(permute(code, inverse), varying) | fixed;
  }
  [[nodiscard]] std::size_t home(std::uint64_t code) const { return scale(code << (64 - bits), buckets); }
  [[nodiscard]] static Slot slot_of(std::uint64_t code) { return static_cast<Slot>(code) | taken; }
  /// The greatest code with these low bits that is not past the bucket's own.
  [[nodiscard]] std::uint64_t code_of(Slot slot, std::size_t bucket) const {
    const std::uint64_t end = ((std::uint64_t{bucket + 1} << 32U) / buckets + 1) << (bits - 32);
    return end - ((end - slot) & ~taken & UINT32_MAX);
  }

  std::size_t buckets;
  Root varying;
  Root fixed;
  unsigned bits;
  std::uint64_t mask;
};

/// Moves every root from one table to an empty one. Gives false if one would lie too far from its bucket.
template <class From, class To>
bool rehash(const From& from, const Pages& source, const To& to, const Pages& target, bool keeps_codes) {
  constexpr std::size_t from_width = bucket_bytes / sizeof(typename From::Slot);
  constexpr std::size_t to_width = bucket_bytes / sizeof(typename To::Slot);
  std::vector<std::uint8_t> filled(to.buckets + max_displacement + 1);
  for (std::size_t bucket = 0; bucket < from.buckets + max_displacement; ++bucket) {
    for (const auto slot : std::span(source.as<typename From::Slot>() + bucket * from_width, from_width)) {
      if (slot == 0) break;
      std::uint64_t code = from.code_of(slot, bucket);
      if (!keeps_codes) code = to.encode(from.decode(code));
      const std::size_t home = to.home(code);
      std::size_t place = home;
      while (filled[place] == to_width) ++place;
      if (place - home >= max_displacement) return false;
      target.as<typename To::Slot>()[place * to_width + filled[place]++] = To::slot_of(code);
    }
  }
  return true;
}

}  // namespace

/// Inserts roots until the table must grow, and says how many it has dealt with.
template <class Slots>
std::size_t RootSet::fill(std::span<Root> roots) {
  using Slot = typename Slots::Slot;
  constexpr std::size_t width = bucket_bytes / sizeof(Slot);
  constexpr std::size_t lookahead = 16;
  const Slots format(table_.buckets, table_.varying, first_);
  Slot* const slots = table_.slots.as<Slot>();
  roots = roots.first(std::min(roots.size(), table_.room - size_));

  // The bucket is the one costly memory access, so it is fetched some roots ahead. So is the next, for a full
  // one.
  std::array<std::pair<Slot*, Slot>, lookahead> ahead;
  const auto fetch = [&](std::size_t i) {
    const std::uint64_t code = format.encode(roots[i]);
    Slot* const bucket = slots + format.home(code) * width;
    prefetch(bucket);
    prefetch(bucket + width);
    ahead[i % lookahead] = {bucket, Slots::slot_of(code)};
  };
  for (std::size_t i = 0; i < std::min(lookahead, roots.size()); ++i) fetch(i);

  std::size_t added = 0;
  std::size_t done = 0;
  for (; done < roots.size(); ++done) {
    auto [bucket, value] = ahead[done % lookahead];
    if (done + lookahead < roots.size()) fetch(done + lookahead);
    const Slot* const last = bucket + (max_displacement - 1) * width;
    unsigned places = Slots::Probe::equal_or_empty(bucket, value);
    while (places == 0 && bucket != last) places = Slots::Probe::equal_or_empty(bucket += width, value);
    if (places == 0) break;
    // Whether a root is new cannot be predicted, so there is no branch on it.
    const bool is_new = std::exchange(bucket[std::countr_zero(places)], value) == 0;
    added += static_cast<std::size_t>(is_new);
    roots[done] |= static_cast<Root>(is_new) - 1;
  }
  size_ += added;
  if (done < roots.size()) table_.room = size_;
  return done;
}

template <class Processor>
void RootSet::rebuild(std::size_t buckets, Root varying) {
  const bool is_narrow = fits_narrow_slots(buckets, varying);
  if (table_.is_narrow != is_narrow) {
    buckets = is_narrow ? std::max(table_.buckets * 3 / 4, std::size_t{1}) : 2 * buckets;
    while (is_narrow && !fits_narrow_slots(buckets, varying)) buckets += buckets / 8 + 1;
  }
  for (;; buckets += buckets / 4 + 1) {
    Table next{Pages((buckets + max_displacement) * bucket_bytes), buckets,
               is_narrow ? buckets * 16 * 80 / 100 : buckets * 8 * 85 / 100, varying, is_narrow};
    const auto move_from = [&](const auto& from) {
      const bool keeps_codes = table_.is_narrow == is_narrow && (!is_narrow || table_.varying == varying);
      return is_narrow ? rehash(from, table_.slots, NarrowSlots<Processor>(buckets, varying, first_),
                                next.slots, keeps_codes)
                       : rehash(from, table_.slots, WideSlots<Processor>(buckets, varying, first_),
                                next.slots, keeps_codes);
    };
    if (size_ == 0 ||
        (table_.is_narrow ? move_from(NarrowSlots<Processor>(table_.buckets, table_.varying, first_))
                          : move_from(WideSlots<Processor>(table_.buckets, 0, 0)))) {
      table_ = std::move(next);
      return;
    }
  }
}

template <class Processor>
void RootSet::insert_with(std::span<Root> roots) {
  if (size_ == 0) first_ = roots.front();
  Root varying = table_.varying;
  for (const Root root : roots) varying |= root ^ first_;
  if (table_.is_narrow && varying != table_.varying) rebuild<Processor>(table_.buckets, varying);
  table_.varying = varying;
  while (!roots.empty()) {
    if (const std::size_t buckets = table_.buckets; size_ >= table_.room) {
      const std::size_t more = buckets < small_buckets
                                   ? buckets + 2
                                   : buckets / (table_.is_narrow || buckets < large_buckets ? 2 : 4);
      rebuild<Processor>(buckets + more, varying);
      continue;
    }
    roots = roots.subspan(table_.is_narrow ? fill<NarrowSlots<Processor>>(roots)
                                           : fill<WideSlots<Processor>>(roots));
  }
}

HEDDLE_WITH_VECTORS void RootSet::insert_with_vectors(std::span<Root> roots) {
  insert_with<VectorProcessor>(roots);
}

void RootSet::insert(std::span<Root> roots) {
  assert(std::ranges::find(roots, known) == roots.end());
  if (roots.empty()) return;
  if (uses_vectors && VectorProcessor::is_present()) {
    insert_with_vectors(roots);
  } else {
    insert_with<PlainProcessor>(roots);
  }
}

}  // namespace heddle
