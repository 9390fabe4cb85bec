#include "checker/store/layout.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>
#include <numeric>
#include <span>

#include "checker/store/interner.hpp"

namespace heddle {
namespace {

constexpr unsigned id_bits = PackedSet::id_bits;
constexpr unsigned word_bits = 32;
/// The cells that only some states have form one group and one family.
constexpr unsigned optional_cells = ~0U;

/// A field that has yet to get its place.
struct Item {
  std::uint32_t field = 0;
  unsigned group = 0;
  unsigned width = 0;
  bool may_widen = false;
  Ranges::Range range;
};

unsigned total_width(std::span<const Item> items) {
  return std::accumulate(items.begin(), items.end(), 0U, [](unsigned sum, const Item& item) { return sum + item.width; });
}

std::vector<Item> measure(std::vector<LayoutHints::Cell> cells, const Ranges& ranges) {
  for (auto address = static_cast<Address>(cells.size()); address < ranges.cells().size(); ++address) {
    cells.push_back({.address = address, .group = optional_cells, .family = optional_cells});
  }
  std::map<unsigned, Ranges::Range> families;
  for (const LayoutHints::Cell& cell : cells) {
    const Ranges::Range seen = ranges.cells()[cell.address];
    Ranges::Range& range = families.try_emplace(cell.family, seen).first->second;
    range = {std::min(range.low, seen.low), std::max(range.high, seen.high)};
  }
  std::vector<Item> items;
  for (const LayoutHints::Cell& cell : cells) {
    const Ranges::Range range = cell.is_flag ? Ranges::Range{0, 1} : families[cell.family];
    const auto width = static_cast<unsigned>(std::bit_width(static_cast<Word>(range.high) - static_cast<Word>(range.low)));
    items.push_back({cell.address, cell.group, width, !cell.is_flag, range});
  }
  return items;
}

/// Where to part `items` so that the left side has about `wanted` bits, between groups if that is near.
std::size_t split_point(std::span<const Item> items, unsigned wanted) {
  const unsigned penalty = total_width(items) / 6;
  std::size_t best = 1;
  unsigned best_cost = ~0U;
  unsigned left = 0;
  for (std::size_t at = 1; at < items.size(); ++at) {
    left += items[at - 1].width;
    const unsigned cost = std::max(left, wanted) - std::min(left, wanted) + (items[at - 1].group == items[at].group ? penalty : 0);
    if (cost < best_cost) {
      best = at;
      best_cost = cost;
    }
  }
  return best;
}

class Planner {
 public:
  explicit Planner(Layout& layout) : layout_(layout) {}

  /// Adds the nodes for `items`, and gives the topmost.
  std::uint32_t plan(std::span<const Item> items, bool is_root) {
    const unsigned width = total_width(items);
    if (width <= Layout::node_bits) return add_node({items.begin(), items.end()});
    // Below the root it pays to fill one leaf and keep the rest inline. The root's halves must balance:
    // each has to take far fewer values than there are states.
    const bool one_leaf = !is_root && width <= Layout::node_bits + id_bits - 8;
    const std::size_t at = one_leaf ? prefix_within(items, (width + Layout::node_bits - id_bits) / 2) : split_point(items, width / 2);
    std::vector<Item> fields;
    for (const std::span<const Item> half : {items.first(at), items.subspan(at)}) {
      if (total_width(half) <= id_bits || half.size() == 1) {
        fields.insert(fields.end(), half.begin(), half.end());
      } else {
        fields.push_back({.field = layout_.field_of_node(plan(half, false)), .width = id_bits});
      }
    }
    return add_node(std::move(fields));
  }

 private:
  static std::size_t prefix_within(std::span<const Item> items, unsigned bits) {
    std::size_t count = 1;
    while (total_width(items.first(count + 1)) <= bits) ++count;
    return count;
  }

  /// Hands the spare bits round, so that values can grow for a while before a node escapes.
  static void widen(std::vector<Item>& items) {
    unsigned spare = Layout::node_bits - std::min(total_width(items), Layout::node_bits);
    for (unsigned round = 0; round < word_bits; ++round) {
      for (Item& item : items) {
        if (spare == 0 || !item.may_widen || item.width == word_bits) continue;
        ++item.width;
        --spare;
      }
    }
  }

  std::uint32_t add_node(std::vector<Item> items) {
    widen(items);
    const auto node = static_cast<std::uint32_t>(layout_.nodes.size());
    layout_.nodes.emplace_back();
    layout_.fields.resize(layout_.field_of_node(node) + 1);
    unsigned shift = 0;
    for (const Item& item : items) {
      const unsigned width = std::min(item.width, Layout::node_bits - shift);
      const auto mask = static_cast<Word>((std::uint64_t{1} << width) - 1);
      const Word unused = mask - std::min(mask, static_cast<Word>(item.range.high) - static_cast<Word>(item.range.low));
      // Most values count up from 0. Those that have been negative may fall further.
      const Word below = item.range.low < 0 ? unused / 2 : std::min(unused / 2, static_cast<Word>(item.range.low));
      layout_.fields[item.field] = {static_cast<Word>(item.range.low) - below, mask, node, shift};
      layout_.nodes.back().push_back(item.field);
      shift += width;
    }
    return node;
  }

  Layout& layout_;
};

}  // namespace

void Ranges::add(Words state) {
  if (cells_.empty()) {
    for (const Word word : state) cells_.push_back({static_cast<std::int32_t>(word), static_cast<std::int32_t>(word)});
  }
  // A cell that a state lacks is packed as 0.
  cells_.resize(std::max(cells_.size(), state.size()));
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const auto value = static_cast<std::int32_t>(i < state.size() ? state[i] : 0);
    cells_[i] = {std::min(cells_[i].low, value), std::max(cells_[i].high, value)};
  }
}

Layout::Layout(const LayoutHints& hints, const Ranges& ranges) {
  Ranges padded = ranges;
  if (const std::size_t seen = ranges.cells().size(); seen > hints.cells.size()) {
    // States that have grown will grow further.
    State longer(seen + (seen - hints.cells.size()) / 4);
    std::ranges::transform(ranges.cells(), longer.begin(), [](Ranges::Range range) { return static_cast<Word>(range.high); });
    longer[0] = static_cast<Word>(longer.size());
    padded.add(longer);
  }
  std::vector<Item> items = measure(hints.cells, padded);
  cell_count = static_cast<std::uint32_t>(items.size());
  items.push_back({.field = tail_field(), .group = items.back().group});
  Planner(*this).plan(items, true);
}

}  // namespace heddle
