#include "checker/history/arrange.hpp"

#include <algorithm>
#include <set>

#include "checker/history/rules.hpp"
#include "checker/history/sorting.hpp"
#include "checker/history/stack.hpp"

namespace heddle::history {
namespace {

/// The order within a moment.
enum class Phase : std::uint8_t { Early, Middle, Late };

/// An operation with its time. Those with the same moment and phase keep the order of the plan.
struct Entry {
  Moment moment;
  Phase phase;
  bool removes;
  Index item;
};
using Plan = Big<Entry>;

Moment latest_insertion(const Item& item) { return std::min(item.in.last, item.out.last); }
Moment earliest_removal(const Item& item) { return std::max(item.in.first, item.out.first); }

Plan plan_pool(const Timetable& table) {
  Plan plan;
  for (Index i = 0; i < table.items.size(); ++i) {
    plan.push_back({table.items[i].in.first, Phase::Early, false, i});
    plan.push_back({table.items[i].out.last, Phase::Late, true, i});
  }
  return plan;
}

/// Gives each item once no waiting item has an operation of this kind that precedes its own.
class Gate {
 public:
  explicit Gate(Big<Interval> times)
      : times_(std::move(times)),
        by_first_(sorted_by(times_.size(), [&](Index i) { return times_[i].first; })),
        by_last_(sorted_by(times_.size(), [&](Index i) { return times_[i].last; })) {}

  template <class Release>
  void open(const std::vector<bool>& done, Release release) {
    while (waiting_ < times_.size() && done[by_last_[waiting_]]) ++waiting_;
    for (; released_ < times_.size(); ++released_) {
      if (times_[by_first_[released_]].first > times_[by_last_[waiting_]].last) break;
      release(by_first_[released_]);
    }
  }

 private:
  Big<Interval> times_;
  Indices by_first_;
  Indices by_last_;
  std::size_t released_ = 0;
  std::size_t waiting_ = 0;
};

/// Sorts the values so as to extend both the order of their insertions and that of their removals.
Plan plan_queue(const Timetable& table) {
  Big<Interval> ins;
  Big<Interval> outs;
  for (const Item& item : table.items) {
    ins.push_back({item.in.first, latest_insertion(item)});
    outs.push_back({earliest_removal(item), item.out.last});
  }
  std::array gates{Gate(std::move(ins)), Gate(std::move(outs))};
  std::vector<bool> done(table.items.size());
  Big<std::uint8_t> passed(table.items.size());
  Indices ready;
  Plan plan;
  for (Moment in = 0, out = 0;;) {
    for (Gate& gate : gates) {
      gate.open(done, [&](Index item) {
        if (++passed[item] == gates.size()) ready.push_back(item);
      });
    }
    if (ready.empty()) return plan;
    const Index item = ready.back();
    ready.pop_back();
    done[item] = true;
    in = std::max(in, table.items[item].in.first);
    out = std::max({out, in, table.items[item].out.first});
    plan.push_back({in, Phase::Early, false, item});
    plan.push_back({out, Phase::Late, true, item});
  }
}

/// For a stack: each value is pushed after, and popped before, the values of earlier layers that it lies on.
/// None of their operations falls in its span.
Plan plan_stack(const Timetable& table) {
  Plan plan;
  Plan pops;
  std::set<Moment> cuts{0, table.end};
  for (const Layer& layer : peel(table)) {
    const auto above = cuts.upper_bound(table.items[layer.item].in.last);
    const Moment push = std::max(layer.push, *std::prev(above));
    const Moment pop = std::min(layer.pop, *above);
    cuts.insert(above, push);
    cuts.insert(above, pop);
    plan.push_back({push, Phase::Late, false, layer.item});
    pops.push_back({pop, Phase::Early, true, layer.item});
  }
  plan.insert(plan.end(), pops.rbegin(), pops.rend());
  for (Index i = 0; i < table.items.size(); ++i) {
    if (!table.items[i].overlaps()) continue;
    plan.push_back({earliest_removal(table.items[i]), Phase::Middle, false, i});
    plan.push_back({earliest_removal(table.items[i]), Phase::Middle, true, i});
  }
  return plan;
}

/// Each value comes as late and leaves as early as it can.
Plan plan_priority_queue(const Timetable& table) {
  const Big<Moment> places = place_smallest(table);
  Plan plan;
  for (Index i = 0; i < places.size(); ++i) {
    const Moment in = std::min(table.items[i].in.last, places[i]);
    plan.push_back({in, in == places[i] ? Phase::Early : Phase::Late, false, i});
    plan.push_back({places[i], Phase::Early, true, i});
  }
  return plan;
}

Plan plan_without_empties(Type type, const Timetable& table) {
  if (type == Type::Queue) return plan_queue(table);
  if (type == Type::Stack) return plan_stack(table);
  if (type == Type::PriorityQueue) return plan_priority_queue(table);
  return plan_pool(table);
}

}  // namespace

// The moments of the empty removals cut time into stretches. No span crosses a cut, so both operations of
// a value reach into one stretch. The order stays legal when it is sorted by stretch, since each stretch
// gets whole values, and it then has an empty container at each cut.
Witness arrange(Type type, const Timetable& table, Operations operations) {
  const Plan plan = plan_without_empties(type, table);
  const Big<Moment> cuts = place_empties(table);
  Witness steps;
  Big<Moment> stretches;
  for (Index i = 0; i < cuts.size(); ++i) {
    steps.push_back({table.empties[i].operation, nil});
    stretches.push_back(cuts[i]);
  }
  Big<Moment> last_cut(table.end + 1);
  for (const Moment cut : cuts) last_cut[cut] = cut;
  for (Moment moment = 1; moment <= table.end; ++moment) {
    last_cut[moment] = std::max(last_cut[moment], last_cut[moment - 1]);
  }
  const auto time = [&](Index i) { return Time{plan[i].moment} * 4 + static_cast<Time>(plan[i].phase); };
  for (const Index position : sorted_by(plan.size(), time)) {
    const Item& item = table.items[plan[position].item];
    steps.push_back(plan[position].removes ? Step{item.removal, operations[item.insertion].value}
                                           : Step{item.insertion, nil});
    stretches.push_back(last_cut[latest_insertion(item)]);
  }
  Witness witness;
  for (const Index i : sorted_by(steps.size(), [&](Index step) { return stretches[step]; })) {
    witness.push_back(steps[i]);
  }
  // Past the last completed operation lie the removals of the values that stay.
  while (!witness.empty() &&
         (witness.back().operation == none || operations[witness.back().operation].pending())) {
    witness.pop_back();
  }
  return witness;
}

}  // namespace heddle::history
