#include "checker/history/rules.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "checker/history/sorting.hpp"
#include "checker/history/stack.hpp"

namespace heddle::history {
namespace {

/// The fewest of `items` whose spans cover `window`, as they do together.
Indices cover(std::span<const Item> items, Interval window) {
  Indices near;
  for (Index i = 0; i < items.size(); ++i) {
    if (items[i].in.last < window.last && items[i].out.first > window.first) near.push_back(i);
  }
  std::ranges::sort(near, {}, [&](Index i) { return std::pair(items[i].in.last, i); });
  Indices chain;
  auto next = near.begin();
  for (Moment bare = window.first; bare <= window.last; bare = items[chain.back()].out.first) {
    Index best = none;
    for (; next != near.end() && items[*next].in.last < bare; ++next) {
      if (best == none || items[*next].out.first > items[best].out.first) best = *next;
    }
    if (best == none) throw std::logic_error("the spans do not cover the window");
    chain.push_back(best);
  }
  std::ranges::sort(chain);
  return chain;
}

std::optional<Conflict> wrongly_empty(const Timetable& table) {
  const Big<Moment> places = place_empties(table);
  for (Index i = 0; i < places.size(); ++i) {
    const Interval when = table.empties[i].when;
    if (places[i] > when.last) return Conflict{Pattern::NotEmpty, cover(table.items, when), i};
  }
  return std::nullopt;
}

std::optional<Conflict> overtaking(const Timetable& table) {
  // For each moment, the latest call of a removal among the values that were inserted before it.
  Big<Moment> latest(table.end + 2);
  for (const Item& item : table.items) {
    latest[item.in.last + 1] = std::max(latest[item.in.last + 1], item.out.first);
  }
  for (Moment moment = 1; moment <= table.end; ++moment) {
    latest[moment] = std::max(latest[moment], latest[moment - 1]);
  }
  for (Index i = 0; i < table.items.size(); ++i) {
    const Item& newer = table.items[i];
    if (latest[newer.in.first] <= newer.out.last) continue;
    const auto older = std::ranges::find_if(table.items, [&](const Item& item) {
      return item.in.last < newer.in.first && newer.out.last < item.out.first;
    });
    const auto j = static_cast<Index>(older - table.items.begin());
    return Conflict{Pattern::QueueOrder, {std::min(i, j), std::max(i, j)}};
  }
  return std::nullopt;
}

Interval removal_window(const Item& item) { return {std::max(item.in.first, item.out.first), item.out.last}; }

std::optional<Conflict> smaller_present(const Timetable& table) {
  const auto placed = static_cast<Index>(place_smallest(table).size());
  if (placed == table.items.size()) return std::nullopt;
  Indices items = cover(std::span(table.items).first(placed), removal_window(table.items[placed]));
  items.push_back(placed);
  return Conflict{Pattern::SmallerPresent, std::move(items)};
}

}  // namespace

Big<std::int32_t> count_spans(const Timetable& table) {
  Big<std::int32_t> counts(table.end + 1);
  for (const Item& item : table.items) {
    if (item.overlaps()) continue;
    ++counts[item.in.last + 1];
    --counts[item.out.first];
  }
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return counts;
}

Big<Moment> place_empties(const Timetable& table) {
  Big<Moment> places;
  if (table.empties.empty()) return places;
  Big<std::int32_t> next_bare = count_spans(table);
  for (Moment moment = table.end + 1; moment-- > 0;) {
    next_bare[moment] = next_bare[moment] == 0 ? static_cast<std::int32_t>(moment) : next_bare[moment + 1];
  }
  places.reserve(table.empties.size());
  for (const Removal& empty : table.empties) places.push_back(next_bare[empty.when.first]);
  return places;
}

Big<Moment> place_smallest(const Timetable& table) {
  // A union-find that leads from a moment to the next one under no span of a smaller value.
  Big<Moment> next(table.end + 1);
  std::iota(next.begin(), next.end(), 0);
  const auto bare_from = [&](Moment moment) {
    while (next[moment] != moment) moment = next[moment] = next[next[moment]];
    return moment;
  };
  Big<Moment> places;
  places.reserve(table.items.size());
  for (const Item& item : table.items) {
    const Interval window = removal_window(item);
    const Moment place = bare_from(window.first);
    if (place > window.last) break;
    places.push_back(place);
    if (item.overlaps()) continue;
    for (Moment bare = bare_from(item.in.last + 1); bare < item.out.first; bare = bare_from(bare + 1)) {
      next[bare] = place;
    }
  }
  return places;
}

Timetable excerpt(const Timetable& table, std::span<const Index> items, Index empty) {
  Timetable part;
  for (const Index index : items) part.items.push_back(table.items[index]);
  if (empty != none) part.empties.push_back(table.empties[empty]);
  std::vector<Moment*> ends;
  for (Item& item : part.items) {
    ends.insert(ends.end(), {&item.in.first, &item.in.last, &item.out.first, &item.out.last});
  }
  for (Removal& removal : part.empties) ends.insert(ends.end(), {&removal.when.first, &removal.when.last});
  Moment previous = 0;
  for (const Index index : sorted_by(ends.size(), [&](Index i) { return *ends[i]; })) {
    if (*ends[index] != previous) ++part.end;
    previous = std::exchange(*ends[index], part.end);
  }
  return part;
}

std::optional<Conflict> find_conflict(Type type, const Timetable& table, const Watch& watch) {
  watch.poll();
  // If every empty removal has a bare moment, they constrain nothing else: see `arrange`.
  if (auto conflict = wrongly_empty(table)) return conflict;
  if (type == Type::Queue) return overtaking(table);
  if (type == Type::Stack) return buried(table, watch);
  if (type == Type::PriorityQueue) return smaller_present(table);
  return std::nullopt;
}

}  // namespace heddle::history
