#include "checker/history/pending.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include "checker/history/sorting.hpp"

namespace heddle::history {
namespace {

/// Of the removals added, the earliest return among those called after a moment. A Fenwick tree.
class Returns {
 public:
  explicit Returns(Moment end) : end_(end), tree_(end + 2, end) {}

  void add(Interval when) {
    for (Index i = end_ + 1 - when.first; i < tree_.size(); i += i & -i) {
      tree_[i] = std::min(tree_[i], when.last);
    }
  }
  [[nodiscard]] Moment earliest_after(Moment moment) const {
    Moment earliest = end_;
    for (Index i = end_ - moment; i > 0; i -= i & -i) earliest = std::min(earliest, tree_[i]);
    return earliest;
  }

 private:
  Moment end_;
  Big<Moment> tree_;
};

/// For each item, a number that is low if it should get an early removal.
///
/// In a pool or a queue, each rule asks that all values inserted before some moment be gone by another.
/// So serving them in the order of insertion is best for all rules at once. In the other two types this is
/// only a guess: the first return of a removal that the value stands in the way of.
Big<Moment> urgencies(Type type, const Timetable& table) {
  const Big<Item>& items = table.items;
  Big<Moment> result(items.size());
  if (type == Type::Pool || type == Type::Queue) {
    std::ranges::transform(items, result.begin(), [](const Item& item) { return item.in.last; });
    return result;
  }
  Returns returns(table.end);
  for (const Removal& empty : table.empties) returns.add(empty.when);
  if (type == Type::PriorityQueue) {
    for (auto i = items.size(); i-- > 0;) {
      result[i] = returns.earliest_after(items[i].in.last);
      returns.add({std::max(items[i].in.first, items[i].out.first), items[i].out.last});
    }
    return result;
  }
  const Indices below = sorted_by(items.size(), [&](Index i) { return items[i].in.last; });
  auto next = below.begin();
  for (const Index item : sorted_by(items.size(), [&](Index i) { return items[i].in.first; })) {
    for (; items[*next].in.last < items[item].in.first; ++next) returns.add(items[*next].out);
    result[item] = returns.earliest_after(items[item].in.last);
  }
  return result;
}

/// For some items, a moment before which the removal must be called.
using Bounds = std::map<Index, Moment>;

/// A conflict stays when removals are called later. So in any solution, one of its values has a removal that
/// is called earlier, and the search tries each in turn.
class Sharer {
 public:
  Sharer(Type type, Timetable& table, std::span<const Removal> pending, Allowance& allowance)
      : type_(type), table_(table), pending_(pending), allowance_(allowance) {
    for (Index i = 0; i < table.items.size(); ++i) {
      if (table.items[i].removal == none) unclaimed_.push_back(i);
    }
    if (!pending.empty() && !unclaimed_.empty()) urgencies_ = urgencies(type, table);
  }

  Decision run() && {
    std::set<Bounds> seen;
    for (std::vector<Bounds> todo(1); !todo.empty();) {
      const Bounds bounds = std::move(todo.back());
      todo.pop_back();
      allowance_.spend(table_.items.size() + table_.empties.size() + 1);
      if (!urgencies_.empty() && !assign(bounds)) continue;
      const std::optional<Conflict> conflict = find_conflict(type_, table_, allowance_.watch());
      if (!conflict) return {};
      const Bounds remedies = urgencies_.empty() ? Bounds() : find_remedies(*conflict);
      if (remedies.empty()) refusal_ = {};  // This conflict is enough by itself.
      blame(*conflict);
      if (remedies.empty()) break;
      if (type_ == Type::Pool || type_ == Type::Queue) {
        blame_rivals(remedies);
        break;
      }
      for (const auto& [item, bound] : remedies) {
        Bounds tighter = bounds;
        tighter[item] = bound;
        if (seen.insert(tighter).second) todo.push_back(std::move(tighter));
      }
    }
    return finish();
  }

 private:
  [[nodiscard]] Removal slot(std::size_t position) const {
    return position < pending_.size() ? pending_[position] : Removal{{table_.end, table_.end}, none};
  }

  /// From the last removal back, each goes to the least urgent value whose bound allows it. That meets the
  /// bounds if anything does.
  bool assign(const Bounds& bounds) {
    std::priority_queue<std::pair<Moment, Index>> allowed;
    std::priority_queue<std::pair<Moment, Index>> bounded;
    for (const Index item : unclaimed_) {
      if (const auto found = bounds.find(item); found != bounds.end()) {
        bounded.emplace(found->second, item);
      } else {
        allowed.emplace(urgencies_[item], item);
      }
    }
    for (auto position = unclaimed_.size(); position-- > 0;) {
      const Removal removal = slot(position);
      for (; !bounded.empty() && bounded.top().first > removal.when.first; bounded.pop()) {
        allowed.emplace(std::min(urgencies_[bounded.top().second], bounded.top().first),
                        bounded.top().second);
      }
      if (allowed.empty()) return false;
      Item& item = table_.items[allowed.top().second];
      allowed.pop();
      item.out = removal.when;
      item.removal = removal.operation;
    }
    return true;
  }

  /// Makes each removal of the conflict as early as leaves it a conflict. Only a yet earlier one can help.
  Bounds find_remedies(const Conflict& conflict) {
    Timetable trial{.end = table_.end};
    for (const Index item : conflict.items) trial.items.push_back(table_.items[item]);
    if (conflict.empty != none) trial.empties.push_back(table_.empties[conflict.empty]);
    const Indices all = all_indices(trial.items.size());
    Bounds remedies;
    for (const Index i : all) {
      if (!std::ranges::binary_search(unclaimed_, conflict.items[i])) continue;
      Moment& call = trial.items[i].out.first;
      Moment high = call;
      for (Moment low = pending_.front().when.first; low < high;) {
        call = std::midpoint(low, high);
        allowance_.spend(all.size());
        if (find_conflict(type_, excerpt(trial, all, trial.empties.empty() ? none : 0), allowance_.watch())) {
          high = call;
        } else {
          low = call + 1;
        }
      }
      call = high;
      if (high > pending_.front().when.first) remedies[conflict.items[i]] = high;
    }
    return remedies;
  }

  void blame(const Conflict& conflict) {
    if (!refusal_.pattern) refusal_.pattern = conflict.pattern;
    if (conflict.empty != none) refusal_.core.push_back(table_.empties[conflict.empty].operation);
    for (const Index index : conflict.items) {
      const Item& item = table_.items[index];
      refusal_.core.push_back(item.insertion);
      if (!std::ranges::binary_search(unclaimed_, index)) refusal_.core.push_back(item.removal);
    }
  }

  /// Adds the values that use up the earlier removals.
  void blame_rivals(const Bounds& remedies) {
    Moment latest = 0;
    for (const auto& [item, bound] : remedies) latest = std::max(latest, urgencies_[item]);
    for (const Index item : unclaimed_) {
      if (urgencies_[item] <= latest) refusal_.core.push_back(table_.items[item].insertion);
    }
  }

  Decision finish() {
    std::ranges::sort(refusal_.core);
    refusal_.core.erase(std::ranges::unique(refusal_.core).begin(), refusal_.core.end());
    return std::move(refusal_);
  }

  Type type_;
  Timetable& table_;
  std::span<const Removal> pending_;
  Allowance& allowance_;
  Indices unclaimed_;
  Big<Moment> urgencies_;  ///< Empty if there is nothing to share out.
  Decision refusal_;
};

}  // namespace

Decision share_out(Type type, Timetable& table, std::span<const Removal> pending, Allowance& allowance) {
  return Sharer(type, table, pending, allowance).run();
}

}  // namespace heddle::history
