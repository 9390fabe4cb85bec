#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

#include "checker/platform/memory.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// For sections of a few nanoseconds, where going to sleep would cost more than waiting.
class SpinLock {
 public:
  void lock() {
    for (int tries = 0; held_.exchange(true, std::memory_order_acquire);) {
      while (held_.load(std::memory_order_relaxed)) {
        if (++tries > 1000) std::this_thread::yield();
      }
    }
  }
  void unlock() { held_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool> held_{false};
};

/// Keys that are one packed word.
struct PackedKeys {
  using Key = std::uint64_t;
  using Stored = std::uint64_t;

  static Stored store(Key key) { return key; }
  static Key view(Stored stored) { return stored; }
  static bool equal(Key a, Key b) { return a == b; }
};

/// Keys that are vectors. Each is copied, behind its length, to a place where it stays.
class VectorKeys {
 public:
  using Key = Words;
  using Stored = const Word*;

  Stored store(Key key) {
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() <= key.size()) {
      const std::size_t room = std::size_t{256} << std::min<std::size_t>(blocks_.size(), 10);
      blocks_.emplace_back().reserve(std::max(room, key.size() + 1));
    }
    std::vector<Word>& block = blocks_.back();
    block.push_back(static_cast<Word>(key.size()));
    const Word* const stored = &block.back();
    block.insert(block.end(), key.begin(), key.end());
    return stored;
  }
  static Key view(Stored stored) { return {stored + 1, *stored}; }
  static bool equal(Key a, Key b) { return std::ranges::equal(a, b); }

 private:
  std::vector<std::vector<Word>> blocks_;
};

/// An exact set that numbers its keys from 1 in order of arrival. Workers may share it: finding a key that
/// is there takes no lock. The numbers depend on timing, so never sort or break a tie by them.
template <class Keys>
class Interner {
 public:
  using Key = typename Keys::Key;
  static constexpr unsigned id_bits = 31;

  Interner() { grow(); }

  [[nodiscard]] Word intern(Key key) {
    const std::uint64_t code = hash(key);
    const Word id = find(*index_.load(std::memory_order_acquire), key, code).id;
    return id != 0 ? id : add(key, code);
  }

  [[nodiscard]] Key operator[](Word id) const { return Keys::view(entry(id)); }
  [[nodiscard]] Word size() const { return size_.load(std::memory_order_relaxed); }

  /// Frees the indexes that growth has replaced. No other call may be under way.
  void reclaim() { indexes_.erase(indexes_.begin(), indexes_.end() - 1); }

 private:
  using Stored = typename Keys::Stored;
  static constexpr unsigned first_segment_bits = 6;
  static constexpr Word most_sparse_slots = 4096;

  /// Open addressing. A slot holds an id in the bits of `mask`, and bits of the key's hash in the rest,
  /// which spare most visits to a key that differs.
  struct Index {
    Pages slots;
    Word mask;
  };
  struct Found {
    Word id;
    Word position;
  };

  static Word tag(const Index& index, std::uint64_t code) {
    return static_cast<Word>(code >> 32U) & ~index.mask;
  }
  static std::atomic_ref<Word> slot(const Index& index, Word position) {
    return std::atomic_ref(index.slots.template as<Word>()[position]);
  }

  /// Segment n is twice as long as segment n - 1, so entries never move.
  Stored& entry(Word id) const {
    const Word shifted = id + (Word{1} << first_segment_bits);
    const auto top = static_cast<unsigned>(std::countl_zero(shifted) ^ 31);
    return segments_[top].template as<Stored>()[shifted ^ (Word{1} << top)];
  }

  Found find(const Index& index, Key key, std::uint64_t code) const {
    for (Word position = static_cast<Word>(code) & index.mask;; position = (position + 1) & index.mask) {
      const Word content = slot(index, position).load(std::memory_order_acquire);
      if (content == 0) return {0, position};
      const Word id = content ^ tag(index, code);
      if (id <= index.mask && Keys::equal((*this)[id], key)) return {id, position};
    }
  }

  [[gnu::noinline]] Word add(Key key, std::uint64_t code) {
    const std::lock_guard guard(lock_);
    // A small table can afford to be sparse, and then the first probe nearly always tells.
    const Word mask = indexes_.back()->mask;
    if (size() >= mask / 8 * (mask < most_sparse_slots ? 1 : 5)) grow();
    const Index& index = *indexes_.back();
    const Found found = find(index, key, code);
    if (found.id != 0) return found.id;
    const Word id = size() + 1;
    const auto top = static_cast<unsigned>(std::bit_width(id + (Word{1} << first_segment_bits)) - 1);
    if (segments_[top].template as<Stored>() == nullptr) segments_[top] = Pages(sizeof(Stored) << top);
    entry(id) = keys_.store(key);
    size_.store(id, std::memory_order_relaxed);
    slot(index, found.position).store(id | tag(index, code), std::memory_order_release);
    return id;
  }

  void grow() {
    const std::size_t slots = indexes_.empty() ? 64 : 2 * (std::size_t{indexes_.back()->mask} + 1);
    if (slots > std::size_t{1} << id_bits) throw std::bad_alloc();
    auto index = std::make_unique<Index>(Index{Pages(slots * sizeof(Word)), static_cast<Word>(slots - 1)});
    for (Word id = 1; id <= size(); ++id) {
      const std::uint64_t code = hash((*this)[id]);
      slot(*index, find(*index, (*this)[id], code).position)
          .store(id | tag(*index, code), std::memory_order_relaxed);
    }
    indexes_.push_back(std::move(index));
    index_.store(indexes_.back().get(), std::memory_order_release);
  }

  std::atomic<const Index*> index_{nullptr};
  std::array<Pages, 32> segments_;
  // What a writer changes lies apart from what every reader needs.
  alignas(64) SpinLock lock_;
  std::atomic<Word> size_{0};
  Keys keys_;
  std::vector<std::unique_ptr<Index>> indexes_;
};

using PackedSet = Interner<PackedKeys>;
using VectorSet = Interner<VectorKeys>;

}  // namespace heddle
