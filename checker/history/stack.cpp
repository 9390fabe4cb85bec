#include "checker/history/stack.hpp"

#include <algorithm>
#include <bit>

#include "checker/history/shrink.hpp"
#include "checker/history/sorting.hpp"

namespace heddle::history {
namespace {

/// The number of spans over each moment. The moments lie in blocks, which are the leaves of a segment tree.
/// A node holds the least count below it, less the least count below its parent, so nothing is ever pushed
/// down; a moment holds its count less the least of its block.
class Depths {
 public:
  explicit Depths(Big<std::int32_t> counts)
      : leaves_(std::bit_ceil(counts.size() / block + 1)), tree_(2 * leaves_), counts_(std::move(counts)) {
    counts_.resize((counts_.size() / block + 1) * block, taken);
    for (std::size_t at = 0; at < leaves_; ++at) {
      if (at < counts_.size() / block) {
        settle_block(at);
      } else {
        tree_[leaves_ + at] = taken;
      }
    }
    for (std::size_t node = leaves_ - 1; node > 0; --node) settle(node);
  }

  /// Takes one from the moments strictly between the two.
  void lower(Moment after, Moment before) {
    std::size_t left = after / block;
    std::size_t right = before / block;
    lower_in_block(left, after, before);
    if (right != left) lower_in_block(right, after, before);
    left += leaves_;
    right += leaves_;
    while (left / 2 != right / 2) {
      tree_[left ^ 1U] -= static_cast<std::int32_t>(~left & 1U);
      tree_[right ^ 1U] -= static_cast<std::int32_t>(right & 1U);
      settle(left /= 2);
      settle(right /= 2);
    }
    for (left /= 2; left > 0 && settle(left);) left /= 2;
  }

  /// The runs of moments that have become bare since the last call.
  std::span<const Interval> take_bare() {
    bare_.clear();
    if (tree_[1] == 0) take_bare(1);
    return bare_;
  }

 private:
  static constexpr std::int32_t taken = 1 << 30U;  // More than all spans together can take away.
  static constexpr std::int32_t block = 16;

  /// Says whether the node changed.
  bool settle(std::size_t node) {
    const std::int32_t least = std::min(tree_[2 * node], tree_[2 * node + 1]);
    tree_[2 * node] -= least;
    tree_[2 * node + 1] -= least;
    tree_[node] += least;
    return least != 0;
  }

  // The loops over a block have a fixed length and no branches, so that the compiler vectorises them.
  void settle_block(std::size_t at) {
    std::int32_t* const counts = &counts_[at * block];
    std::int32_t least = std::numeric_limits<std::int32_t>::max();
    for (std::int32_t i = 0; i < block; ++i) least = std::min(least, counts[i]);
    for (std::int32_t i = 0; i < block; ++i) counts[i] -= least;
    tree_[leaves_ + at] += least;
  }

  void lower_in_block(std::size_t at, Moment after, Moment before) {
    std::int32_t* const counts = &counts_[at * block];
    const auto low = static_cast<std::int32_t>(after - at * block);
    const auto high = static_cast<std::int32_t>(before - at * block);
    for (std::int32_t i = 0; i < block; ++i)
      counts[i] -= static_cast<int>(i > low) & static_cast<int>(i < high);
    settle_block(at);
  }

  void take_bare(std::size_t node) {
    if (node < leaves_) {
      if (tree_[2 * node] == 0) take_bare(2 * node);
      if (tree_[2 * node + 1] == 0) take_bare(2 * node + 1);
      settle(node);
      return;
    }
    const auto first = static_cast<Moment>((node - leaves_) * block);
    for (Moment moment = first; moment < first + block; ++moment) {
      if (counts_[moment] != 0) continue;
      counts_[moment] = taken;
      if (bare_.empty() || bare_.back().last + 1 != moment) bare_.push_back({moment, moment});
      bare_.back().last = moment;
    }
    settle_block(node - leaves_);
  }

  std::size_t leaves_;
  Big<std::int32_t> tree_;
  Big<std::int32_t> counts_;
  std::vector<Interval> bare_;
};

/// The operations that have no bare moment yet, sorted by their last moments. They lie in blocks, under a
/// tree of the least first moments.
class Waiting {
 public:
  /// Operation 2i is the push of item i, and 2i + 1 its pop.
  Waiting(std::span<const Item> items, Moment end)
      : leaves_(std::bit_ceil(2 * items.size() / block + 1)),
        tree_(2 * leaves_, gone),
        firsts_((2 * items.size() / block + 1) * block, gone),
        operations_(2 * items.size()),
        starts_(end + 2) {
    for (const Item& item : items) {
      ++starts_[item.in.last];
      ++starts_[item.out.last];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (Index operation = 0; operation < operations_.size(); ++operation) {
      const Interval when = operation % 2 == 0 ? items[operation / 2].in : items[operation / 2].out;
      const Index position = --starts_[when.last];
      operations_[position] = operation;
      firsts_[position] = static_cast<First>(when.first);
    }
    for (std::size_t i = 0; i < firsts_.size() / block; ++i) settle(i);
  }

  /// Visits and forgets the operations that meet `bare`, each with a moment that they share.
  template <class Visit>
  void take(Interval bare, Visit visit) {
    const auto latest = static_cast<First>(bare.last);
    const std::size_t begin = starts_[bare.first];
    for (std::size_t at = begin / block; at != leaves_; at = next_block(at, latest)) {
      unsigned found = 0;
      for (std::size_t i = 0; i < block; ++i)
        found |= bits[i] & -static_cast<unsigned>(firsts_[at * block + i] <= latest);
      if (at == begin / block) found &= ~0U << begin % block;
      if (found == 0) continue;
      for (; found != 0; found &= found - 1) {
        const std::size_t position = at * block + static_cast<std::size_t>(std::countr_zero(found));
        const auto first = static_cast<Moment>(std::exchange(firsts_[position], gone));
        visit(operations_[position], std::max(first, bare.first));
      }
      settle(at);
    }
  }

 private:
  using First = std::int32_t;
  static constexpr First gone = std::numeric_limits<First>::max();
  static constexpr std::size_t block = 16;
  /// Unlike a shift, a table lets the compiler vectorise.
  static constexpr std::array<unsigned, block> bits{
      0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x40, 0x80, 0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};

  void settle(std::size_t at) {
    First least = gone;
    for (std::size_t i = 0; i < block; ++i) least = std::min(least, firsts_[at * block + i]);
    for (std::size_t node = leaves_ + at; node > 0 && tree_[node] != least; node /= 2) {
      tree_[node] = least;
      least = std::min(least, tree_[node ^ 1U]);
    }
  }

  /// The next block with an operation that begins by `latest`, or `leaves_`.
  [[nodiscard]] std::size_t next_block(std::size_t at, First latest) const {
    std::size_t node = leaves_ + at;
    do {
      node >>= static_cast<unsigned>(std::countr_one(node));
      if (node == 0) return leaves_;
    } while (tree_[++node] > latest);
    while (node < leaves_) node = 2 * node + (tree_[2 * node] > latest ? 1 : 0);
    return node - leaves_;
  }

  std::size_t leaves_;
  Big<First> tree_;
  Big<First> firsts_;
  Indices operations_;
  Indices starts_;
};

/// Peels a table in which no push overlaps its pop.
Big<Layer> peel_heap(const Timetable& table) {
  Depths depths(count_spans(table));
  Waiting waiting(table.items, table.end);
  Big<Moment> freed(2 * table.items.size(), none);
  Big<Layer> layers;
  layers.reserve(table.items.size());
  // Last in, first out, so that the work stays in one stretch of time, and in the cache.
  for (Indices ready;; ready.pop_back()) {
    for (const Interval bare : depths.take_bare()) {
      waiting.take(bare, [&](Index operation, Moment moment) {
        freed[operation] = moment;
        if (freed[operation ^ 1U] != none) ready.push_back(operation / 2);
      });
    }
    if (ready.empty()) return layers;
    const Index item = ready.back();
    layers.push_back({item, freed[2 * item], freed[2 * item + 1]});
    depths.lower(table.items[item].in.last, table.items[item].out.first);
  }
}

/// The items that `peel` leaves, in the order of their pushes.
Indices unpeeled(const Timetable& table) {
  const Big<Layer> layers = peel(table);
  std::vector<bool> peeled(table.items.size());
  for (const Layer& layer : layers) peeled[layer.item] = true;
  Indices left;
  for (Index i = 0; i < table.items.size(); ++i) {
    if (!peeled[i] && !table.items[i].overlaps()) left.push_back(i);
  }
  std::ranges::sort(left, {}, [&](Index i) { return std::pair(table.items[i].in.last, i); });
  return left;
}

}  // namespace

Big<Layer> peel(const Timetable& table) {
  Indices members;
  for (Index i = 0; i < table.items.size(); ++i) {
    if (!table.items[i].overlaps()) members.push_back(i);
  }
  // In the order of time, the values that free each other lie close in memory.
  Indices order = sorted_by(members.size(), [&](Index i) { return table.items[members[i]].in.last; });
  Timetable heap{.end = table.end};
  heap.items.reserve(order.size());
  for (Index& item : order) {
    item = members[item];
    heap.items.push_back(table.items[item]);
  }
  Big<Layer> layers = peel_heap(heap);
  for (Layer& layer : layers) layer.item = order[layer.item];
  return layers;
}

std::optional<Conflict> buried(const Timetable& table, const Watch& watch) {
  Indices left = unpeeled(table);
  if (left.empty()) return std::nullopt;
  Allowance allowance = effort_to_shrink(watch, left.size());
  shrink(left, [&](const Indices& rest) {
    allowance.spend(rest.size() + 1);
    return !unpeeled(excerpt(table, rest)).empty();
  });
  std::ranges::sort(left);
  return Conflict{Pattern::StackOrder, std::move(left)};
}

}  // namespace heddle::history
