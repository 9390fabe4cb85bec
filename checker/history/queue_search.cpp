
#include <algorithm>
#include <queue>
#include <unordered_map>

#include "checker/history/arrays.hpp"
#include "checker/history/fronts.hpp"
#include "checker/history/search.hpp"
#include "checker/history/sorting.hpp"

namespace heddle::history {
namespace {

Indices completed(Operations operations, Action action) {
  Indices chosen;
  for (Index i = 0; i < operations.size(); ++i) {
    if (operations[i].action == action && !operations[i].pending()) chosen.push_back(i);
  }
  return chosen;
}

/// The insertions take effect in one order and the removals in another, each as early as it can. An insertion
/// must be called by the first return of a removal that is not placed. An empty removal needs all removals up
/// to itself to be called by the first return of an insertion that is not placed.
class QueueSearch {
 public:
  QueueSearch(Operations operations, Time horizon, Allowance& allowance)
      : operations_(operations),
        horizon_(horizon),
        allowance_(allowance),
        insertions_(operations, completed(operations, Action::Insert)),
        removals_(operations, completed(operations, Action::Remove)),
        pools_(pools_of(operations)),
        uses_(pools_.size()) {
    for (Index i = 0; i < pools_.size(); ++i) {
      const Operation& first = operations[pools_[i].front()];
      pool_of_[first.action == Action::Remove ? nil : first.value] = i;
    }
    for (Index i = 0; i < operations.size(); ++i) {
      if (operations[i].observes()) empties_.push_back(i);
    }
  }

  Decision run() && {
    reach({.insertions = insertions_.start(), .removals = removals_.start()});
    while (!agenda_.empty()) {
      const Index index = agenda_.top().second;
      agenda_.pop();
      if (points_[index].is_dominated) continue;
      const Index urgent = removals_.urgent(points_[index].removals);
      if (urgent == none || operations_[urgent].ret > horizon_) return {.witness = order_to(index)};
      if (stuck_ == none || operations_[urgent].ret > operations_[stuck_].ret) stuck_ = urgent;
      expand(index, operations_[urgent].ret);
    }
    return refusal_at(operations_, stuck_);
  }

 private:
  /// A pending operation is worth this many removals, so the search looks a little way back before it uses
  /// one.
  static constexpr std::int64_t price_of_pending = 12;

  struct Point {
    Word insertions = 0;  ///< A front, as is `removals`.
    Word removals = 0;
    Word uses = 0;                                        ///< An array of how many of each pool are placed.
    Time latest_call = std::numeric_limits<Time>::min();  ///< Of the removals that are placed.
    std::int64_t score = 0;
    Index before = none;
    Index insertion = none;  ///< With `removal`, what led here. None if the removal found nothing.
    Index removal = none;
    Index rival = none;  ///< An earlier point with the same fronts.
    bool is_dominated = false;
  };

  /// Keeps the point, unless one with the same fronts has used no more of any pool.
  void reach(Point point) {
    const Word id = places_.intern(std::uint64_t{point.insertions} << 32U | point.removals);
    if (id >= rivals_.size()) rivals_.resize(id + 1, none);
    for (Index* link = &rivals_[id]; *link != none;) {
      allowance_.spend(1);
      Point& rival = points_[*link];
      if (uses_.is_at_most(rival.uses, point.uses)) return;
      rival.is_dominated = uses_.is_at_most(point.uses, rival.uses);
      if (rival.is_dominated) {
        *link = rival.rival;
      } else {
        link = &rival.rival;
      }
    }
    point.rival = std::exchange(rivals_[id], static_cast<Index>(points_.size()));
    agenda_.emplace(point.score, rivals_[id]);
    points_.push_back(point);
  }

  void place(Index from, Index insertion, Index removal) {
    allowance_.spend(2);
    Point point = points_[from];
    const auto use = [&](Value kind) {
      const Index pool = pool_of_.at(kind);
      point.uses = uses_.set(point.uses, {pool, uses_.get(point.uses, pool) + 1});
      point.score -= price_of_pending;
    };
    if (insertion != none && operations_[insertion].pending()) {
      use(operations_[insertion].value);
    } else if (insertion != none) {
      point.insertions = insertions_.after(point.insertions, insertion);
    }
    if (operations_[removal].pending()) {
      use(nil);
    } else {
      point.removals = removals_.after(point.removals, removal);
      ++point.score;
    }
    reach({point.insertions, point.removals, point.uses,
           std::max(point.latest_call, operations_[removal].call), point.score, from, insertion, removal});
  }

  /// The next pending insertion of a value, or removal for `nil`, if it is called by the deadline.
  [[nodiscard]] Index spare(const Point& point, Value kind, Time deadline) const {
    const auto found = pool_of_.find(kind);
    if (found == pool_of_.end()) return none;
    const Indices& pool = pools_[found->second];
    const Word used = uses_.get(point.uses, found->second);
    return used < pool.size() && operations_[pool[used]].call <= deadline ? pool[used] : none;
  }

  /// For each value, the first to return of the insertions that could come next.
  void choose_insertions(const Point& point, Time deadline) {
    heads_.clear();
    insertions_.by_return(point.insertions, next_);
    for (const Index index : next_) {
      if (operations_[index].call <= deadline && head_with(operations_[index].value) == none)
        heads_.push_back(index);
    }
  }
  [[nodiscard]] Index head_with(Value value) const {
    const auto found = std::ranges::find(heads_, value, [&](Index i) { return operations_[i].value; });
    return found == heads_.end() ? none : *found;
  }

  /// Whether a removal in `next_` can trade places with a later one that takes the same value. Its call, if
  /// it is later than `safe_call`, might spoil an empty removal between the two.
  [[nodiscard]] bool can_go_first(Index index, Time safe_call, Time first_empty_call) const {
    const Operation& removal = operations_[index];
    return !removal.drains() && (removal.call <= safe_call || removal.ret < first_empty_call);
  }

  void expand(Index from, Time removal_deadline) {
    const Point point = points_[from];
    const Index urgent = insertions_.urgent(point.insertions);
    const Time insertion_deadline = urgent == none ? never : operations_[urgent].ret;
    choose_insertions(point, removal_deadline);
    removals_.by_return(point.removals, next_);
    allowance_.spend(1 + (next_.size() + heads_.size()) / 4);
    for (const Index removal : next_) {
      // An empty removal that fits loses nothing by going first.
      if (operations_[removal].observes() &&
          std::max(point.latest_call, operations_[removal].call) <= insertion_deadline) {
        place(from, none, removal);
        return;
      }
    }
    const Time first_empty_call = first_empty(point);
    const auto is_outdone = [&](std::size_t rivals, Index removal, Value value) {
      const Time safe_call = std::max({point.latest_call, insertion_deadline, operations_[removal].call});
      return !operations_[removal].drains() &&
             std::ranges::any_of(std::span(next_).first(rivals), [&](Index other) {
               return operations_[other].value == value && can_go_first(other, safe_call, first_empty_call);
             });
    };
    if (const Index removal = spare(point, nil, removal_deadline); removal != none) {
      for (const Index insertion : heads_) {
        if (!is_outdone(next_.size(), removal, operations_[insertion].value)) place(from, insertion, removal);
      }
    }
    // Of points with one score the last is tried first: let that be the first to return.
    for (std::size_t i = next_.size(); i-- > 0;) {
      const Value value = operations_[next_[i]].value;
      if (value == nil || is_outdone(i, next_[i], value)) continue;
      Index insertion = head_with(value);
      if (insertion == none) insertion = spare(point, value, std::min(insertion_deadline, removal_deadline));
      if (insertion != none) place(from, insertion, next_[i]);
    }
  }

  /// No empty removal that is not placed is called before this.
  [[nodiscard]] Time first_empty(const Point& point) const {
    const auto later = std::ranges::lower_bound(empties_, removals_.first_beyond(point.removals));
    Time first = later == empties_.end() ? never : operations_[*later].call;
    for (const Index index : next_) {
      if (operations_[index].observes() || operations_[index].drains())
        first = std::min(first, operations_[index].call);
    }
    return first;
  }

  /// Gives each operation the earliest time that its place allows. The insertions that are left come last.
  [[nodiscard]] Witness order_to(Index index) const {
    Indices path;
    for (; points_[index].before != none; index = points_[index].before) path.push_back(index);
    std::ranges::reverse(path);
    Witness steps;
    Big<Time> times;
    std::vector<bool> inserted(operations_.size());
    Time in = std::numeric_limits<Time>::min();
    Time out = in;
    const auto insert = [&](Index insertion) {
      inserted[insertion] = true;
      steps.push_back({insertion});
      times.push_back(in = std::max(in, operations_[insertion].call));
    };
    for (const Index at : path) {
      const Point& point = points_[at];
      if (point.insertion != none) insert(point.insertion);
      steps.push_back({point.removal, point.insertion == none ? nil : operations_[point.insertion].value});
      times.push_back(out = std::max({out, in, operations_[point.removal].call}));
      if (point.insertion == none) in = out;
    }
    for (const Index insertion : completed(operations_, Action::Insert)) {
      if (!inserted[insertion]) insert(insertion);
    }
    Witness order;
    for (const Index i : sorted_by(steps.size(), [&](Index step) { return times[step]; }))
      order.push_back(steps[i]);
    return order;
  }

  Operations operations_;
  Time horizon_;
  Allowance& allowance_;
  Fronts insertions_;
  Fronts removals_;
  Indices empties_;
  std::vector<Indices> pools_;
  std::unordered_map<Value, Index> pool_of_;  ///< By the value inserted, or `nil` for the removals.
  Arrays uses_;

  PackedSet places_;
  std::vector<Index> rivals_;  ///< For each pair of fronts, the latest point with them.
  std::vector<Point> points_;
  std::priority_queue<std::pair<std::int64_t, Index>> agenda_;
  Index stuck_ = none;

  std::vector<Index> next_;
  std::vector<Index> heads_;
};

}  // namespace

Decision search_queue(Operations operations, Time horizon, Allowance& allowance) {
  return QueueSearch(operations, horizon, allowance).run();
}

}  // namespace heddle::history
