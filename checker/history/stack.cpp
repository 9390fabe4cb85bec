#include "checker/history/stack.hpp"

#include <algorithm>
#include <bit>

#include "checker/history/shrink.hpp"
#include "checker/history/sorting.hpp"

namespace heddle::history {
namespace {

/// The number of spans over each moment, as a segment tree. A node holds the least count below it, less the
/// least count below its parent, so nothing is ever pushed down.
class Depths {
 public:
  explicit Depths(const Big<std::int32_t>& counts)
      : leaves_(std::bit_ceil(counts.size())), tree_(2 * leaves_, taken) {
    std::ranges::copy(counts, tree_.begin() + leaves_);
    for (std::size_t node = leaves_ - 1; node > 0; --node) {
      tree_[node] = 0;
      settle(node);
    }
  }

  /// Takes one from the moments strictly between the two.
  void lower(Moment after, Moment before) {
    std::size_t left = leaves_ + after;
    std::size_t right = leaves_ + before;
    while (left / 2 != right / 2) {
      tree_[left ^ 1U] -= static_cast<std::int32_t>(~left & 1U);
      tree_[right ^ 1U] -= static_cast<std::int32_t>(right & 1U);
      settle(left /= 2);
      settle(right /= 2);
    }
    for (left /= 2; left > 0 && settle(left);) left /= 2;
  }

  /// Visits the moments that have become bare since the last call, in order.
  template <class Visit>
  void take_bare(Visit visit) {
    if (tree_[1] == 0) take_bare(1, visit);
  }

 private:
  static constexpr std::int32_t taken = 1 << 30U;  // More than all spans together can take away.

  /// Says whether the node changed.
  bool settle(std::size_t node) {
    const std::int32_t least = std::min(tree_[2 * node], tree_[2 * node + 1]);
    tree_[2 * node] -= least;
    tree_[2 * node + 1] -= least;
    tree_[node] += least;
    return least != 0;
  }

  template <class Visit>
  void take_bare(std::size_t node, Visit& visit) {
    if (node >= leaves_) {
      tree_[node] = taken;
      visit(static_cast<Moment>(node - leaves_));
      return;
    }
    if (tree_[2 * node] == 0) take_bare(2 * node, visit);
    if (tree_[2 * node + 1] == 0) take_bare(2 * node + 1, visit);
    settle(node);
  }

  std::size_t leaves_;
  Big<std::int32_t> tree_;
};

/// The operations that have no bare moment yet. They are sorted by their last moments, under a tree of the
/// least first moments.
class Waiting {
 public:
  /// Operation 2i is the push of item i, and 2i + 1 its pop.
  Waiting(std::span<const Item> items, Moment end)
      : leaves_(std::bit_ceil(2 * items.size() + 1)),
        firsts_(2 * leaves_, none),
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
      firsts_[leaves_ + position] = when.first;
    }
    for (std::size_t node = leaves_ - 1; node > 0; --node) settle(node);
  }

  /// Visits and forgets the operations that include `moment`.
  template <class Visit>
  void take(Moment moment, Visit visit) {
    std::size_t node = leaves_ + starts_[moment];
    take_below(node, moment, visit);
    for (; node > 1; node /= 2) {
      if (node % 2 == 0) take_below(node + 1, moment, visit);
      settle(node / 2);
    }
  }

 private:
  void settle(std::size_t node) { firsts_[node] = std::min(firsts_[2 * node], firsts_[2 * node + 1]); }

  template <class Visit>
  void take_below(std::size_t node, Moment moment, Visit& visit) {
    if (firsts_[node] > moment) return;
    if (node >= leaves_) {
      firsts_[node] = none;
      visit(operations_[node - leaves_]);
      return;
    }
    take_below(2 * node, moment, visit);
    take_below(2 * node + 1, moment, visit);
    settle(node);
  }

  std::size_t leaves_;
  Big<Moment> firsts_;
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
  for (std::size_t next = 0;; ++next) {
    depths.take_bare([&](Moment moment) {
      waiting.take(moment, [&](Index operation) {
        freed[operation] = moment;
        const Index item = operation / 2;
        if (freed[operation ^ 1U] != none) layers.push_back({item, freed[2 * item], freed[2 * item + 1]});
      });
    });
    if (next == layers.size()) return layers;
    const Item& item = table.items[layers[next].item];
    depths.lower(item.in.last, item.out.first);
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
  std::ranges::stable_sort(left, {}, [&](Index i) { return table.items[i].in.last; });
  return left;
}

}  // namespace

Big<Layer> peel(const Timetable& table) {
  Timetable heap{.end = table.end};
  Indices members;
  for (Index i = 0; i < table.items.size(); ++i) {
    if (table.items[i].overlaps()) continue;
    heap.items.push_back(table.items[i]);
    members.push_back(i);
  }
  Big<Layer> layers = peel_heap(heap);
  for (Layer& layer : layers) layer.item = members[layer.item];
  return layers;
}

std::optional<Conflict> buried(const Timetable& table, const Watch& watch) {
  Indices left = unpeeled(table);
  if (left.empty()) return std::nullopt;
  Effort effort = effort_to_shrink(watch, left.size());
  shrink(left, [&](const Indices& rest) {
    effort.spend(rest.size() + 1);
    return !unpeeled(excerpt(table, rest)).empty();
  });
  std::ranges::sort(left);
  return Conflict{Pattern::StackOrder, std::move(left)};
}

}  // namespace heddle::history
