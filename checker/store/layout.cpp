#include "checker/store/layout.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <functional>
#include <map>
#include <numeric>
#include <span>

#include "checker/store/interner.hpp"

namespace heddle {
namespace {

constexpr unsigned id_bits = PackedSet::id_bits;
constexpr unsigned word_bits = 32;
/// A family with so many cells is bulk.
constexpr std::size_t least_bulk = 256;
/// The cells that only some states have form one group.
constexpr unsigned optional_cells = ~0U;

/// A field that has yet to get its place.
struct Item {
  std::uint32_t field = 0;
  unsigned group = 0;
  unsigned width = 0;
  bool may_widen = false;
  Census::Range range;
  bool is_bulk = false;  ///< It is part of a large array or a large heap.
};

unsigned total_width(std::span<const Item> items) {
  return std::accumulate(items.begin(), items.end(), 0U,
                         [](unsigned sum, const Item& item) { return sum + item.width; });
}

Census::Range join(Census::Range a, Census::Range b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Item item_for(std::uint32_t field, unsigned group, Census::Range range, bool may_widen) {
  const auto width =
      static_cast<unsigned>(std::bit_width(static_cast<Word>(range.high) - static_cast<Word>(range.low)));
  return {field, group, width, may_widen, range};
}

std::vector<Item> measure(const Census& census) {
  const std::vector<LayoutHints::Cell>& cells = census.hints().cells;
  const std::vector<Census::Range>& ranges = census.ranges();
  std::map<unsigned, Census::Range> families;
  std::map<unsigned, std::size_t> sizes;
  for (const LayoutHints::Cell& cell : cells) {
    ++sizes[cell.family];
    Census::Range& range = families.try_emplace(cell.family, ranges[cell.address]).first->second;
    range = join(range, ranges[cell.address]);
  }
  std::vector<Item> items;
  items.reserve(ranges.size());
  for (const LayoutHints::Cell& cell : cells) {
    const Census::Range range = cell.is_constant ? ranges[cell.address]
                                : cell.is_flag   ? Census::Range{0, 1}
                                                 : families[cell.family];
    items.push_back(item_for(cell.address, cell.group, range, !cell.is_flag && !cell.is_constant));
    items.back().is_bulk = sizes[cell.family] >= least_bulk;
  }

  // States that have grown will grow further. Cells that few of them reach may yet hold anything that
  // the others hold.
  const std::span<const Census::Range> optional = std::span(ranges).subspan(cells.size());
  const Census::Range any = std::accumulate(optional.begin(), optional.end(), Census::Range{}, join);
  for (std::size_t i = 0; i < optional.size() + optional.size() / 4; ++i) {
    const auto address = static_cast<Word>(cells.size() + i);
    items.push_back(item_for(address, optional_cells,
                             i < optional.size() - optional.size() / 4 ? optional[i] : any, true));
    items.back().is_bulk = optional.size() >= least_bulk;
  }
  Item& length = *std::ranges::find(items, 0U, &Item::field);
  length = item_for(0, length.group, {length.range.low, static_cast<std::int32_t>(items.size())},
                    !optional.empty());
  return items;
}

/// Where to part `items` into halves that vary about as much, between groups if that is near. A bit of the
/// heap counts for half, since headers and pointers mostly follow from the rest.
std::size_t split_point(std::span<const Item> items) {
  const auto weight = [](const Item& item) {
    return item.group == optional_cells ? item.width : 2 * item.width;
  };
  const unsigned wanted = std::transform_reduce(items.begin(), items.end(), 0U, std::plus(), weight) / 2;
  const unsigned penalty = wanted / 3;
  std::size_t best = 1;
  unsigned best_cost = ~0U;
  unsigned left = 0;
  for (std::size_t at = 1; at < items.size(); ++at) {
    left += weight(items[at - 1]);
    const unsigned cost = std::max(left, wanted) - std::min(left, wanted) +
                          (items[at - 1].group == items[at].group ? penalty : 0);
    if (cost < best_cost) {
      best = at;
      best_cost = cost;
    }
  }
  return best;
}

unsigned room_to_grow(const Item& item) {
  if (!item.may_widen) return 0;
  if (item.is_bulk && item.width >= 4) return 4;
  return item.width < 8 ? 1 : 2;
}

/// Moves the items that pass a test to the end, and keeps the order otherwise.
template <class Test>
void move_to_end(std::vector<Item>& items, Test test) {
  std::vector<Item> last;
  std::ranges::copy_if(items, std::back_inserter(last), test);
  std::erase_if(items, test);
  items.insert(items.end(), last.begin(), last.end());
}

class Planner {
 public:
  explicit Planner(Layout& layout) : layout_(layout) {}

  /// Puts the id of a node in place of each group for which that saves bits.
  std::vector<Item> abbreviate(std::span<const Item> items, const Census& census) {
    std::vector<Item> shorter;
    while (!items.empty()) {
      const unsigned group = items.front().group;
      const std::span<const Item> members(
          items.begin(), std::ranges::find_if(items, [&](const Item& item) { return item.group != group; }));
      items = items.subspan(members.size());
      const std::optional variety = census.variety(group);
      const unsigned width = total_width(members);
      Item id = item_for(0, group, {0, static_cast<std::int32_t>(variety.value_or(0) * 3 / 2 + 1)}, true);
      if (variety && width <= Layout::node_bits && id.width + 2 <= width) {
        id.field = layout_.field_of_node(add_node({members.begin(), members.end()}));
        shorter.push_back(id);
      } else {
        shorter.insert(shorter.end(), members.begin(), members.end());
      }
    }
    return shorter;
  }

  /// If all fits in the root once each cell with a few scattered values has a node of its own, it starts
  /// again so.
  std::optional<std::vector<Item>> squeeze(std::span<const Item> items, const Census& census) {
    std::vector<Item> shorter(items.begin(), items.end());
    for (Item& item : shorter) {
      const std::optional variety = census.variety_of_cell(item.field);
      const Item id =
          item_for(item.field, item.group, {0, static_cast<std::int32_t>(variety.value_or(0))}, true);
      if (variety && id.width < item.width) item = id;
    }
    if (total_width(shorter) > Layout::node_bits) return std::nullopt;
    layout_.nodes.clear();
    layout_.field_at_bit.clear();
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (shorter[i].width < items[i].width) shorter[i].field = layout_.field_of_node(add_node({items[i]}));
    }
    return shorter;
  }

  /// Adds the nodes for `items`, and gives the topmost.
  std::uint32_t plan(std::span<const Item> items, bool is_root) {
    const unsigned width = total_width(items);
    if (width <= Layout::node_bits) return add_node({items.begin(), items.end()});
    // Below the root it pays to fill one leaf and keep the rest inline. The root's halves must balance:
    // each has to take far fewer values than there are states.
    const bool one_leaf = !is_root && width <= Layout::node_bits + id_bits - 8;
    // A step changes few cells of the bulk, and should not pay for its depth when it changes the others.
    const auto bulk = std::ranges::find(items, true, &Item::is_bulk);
    const std::size_t at = is_root && bulk != items.begin() && bulk != items.end()
                               ? static_cast<std::size_t>(bulk - items.begin())
                           : one_leaf ? prefix_within(items, (width + Layout::node_bits - id_bits) / 2)
                                      : split_point(items);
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

  /// Hands the spare bits round, so that values can grow for a while before a node escapes. Wide fields are
  /// the likeliest to grow, and have the first rounds to themselves.
  static void widen(std::vector<Item>& items) {
    constexpr unsigned early_rounds = 2;
    constexpr unsigned wide = 7;
    unsigned spare = Layout::node_bits - std::min(total_width(items), Layout::node_bits);
    for (unsigned round = 0; round < early_rounds + word_bits; ++round) {
      for (Item& item : items) {
        if (round < early_rounds && item.width < wide) continue;
        if (spare == 0 || !item.may_widen || item.width == word_bits) continue;
        ++item.width;
        --spare;
      }
    }
  }

  std::uint32_t add_node(std::vector<Item> items) {
    widen(items);
    // Those without bits go last, so that a byte can number the others.
    move_to_end(items, [](const Item& item) { return item.width == 0; });
    const auto node = static_cast<std::uint32_t>(layout_.nodes.size());
    layout_.nodes.emplace_back();
    layout_.field_at_bit.emplace_back();
    layout_.fields.resize(layout_.field_of_node(node) + 1);
    unsigned shift = 0;
    for (const Item& item : items) {
      const unsigned width = std::min(item.width, Layout::node_bits - shift);
      const auto mask = static_cast<Word>((std::uint64_t{1} << width) - 1);
      const Word unused =
          mask - std::min(mask, static_cast<Word>(item.range.high) - static_cast<Word>(item.range.low));
      // Most values count up from 0. Those that have been negative may fall further.
      const Word below =
          item.range.low < 0 ? unused / 2 : std::min(unused / 2, static_cast<Word>(item.range.low));
      layout_.fields[item.field] = {static_cast<Word>(item.range.low) - below, mask, node, shift};
      std::fill_n(layout_.field_at_bit.back().begin() + shift, width, layout_.nodes.back().size());
      layout_.nodes.back().push_back(item.field);
      shift += width;
    }
    return node;
  }

  Layout& layout_;
};

}  // namespace

Layout::Layout(const Census& census) {
  std::vector<Item> items = measure(census);
  cell_count = static_cast<std::uint32_t>(items.size());
  items.push_back({.field = tail_field(), .group = optional_cells});
  Planner planner(*this);
  if (total_width(items) > node_bits) {
    std::vector<Item> shorter = planner.abbreviate(items, census);
    items = total_width(shorter) > node_bits ? planner.squeeze(items, census).value_or(shorter) : shorter;
  }
  move_to_end(items, std::mem_fn(&Item::is_bulk));
  // Values go on growing, wide ones most, and a repack late in a search costs more than a few bits.
  if (total_width(items) > node_bits) {
    for (Item& item : items) item.width = std::min(word_bits, item.width + room_to_grow(item));
  }
  planner.plan(items, true);
}

}  // namespace heddle
