#include "checker/history/stretch.hpp"

#include <algorithm>
#include <numeric>

#include "checker/history/search.hpp"
#include "checker/history/shrink.hpp"

namespace heddle::history {
namespace {

class CoreFinder {
 public:
  CoreFinder(const History& history, Operations operations, Index stuck, const Watch& watch)
      : history_(history),
        operations_(operations),
        stuck_(stuck),
        scope_{.horizon = operations[stuck].ret},
        allowance_(effort_to_shrink(watch, operations.size())) {}

  Indices run() && {
    Indices past = relevant(history_, operations_);
    std::erase_if(past, [&](Index i) { return operations_[i].call > scope_.horizon; });
    find_cut(past);
    Indices fixed;
    Indices observers;
    for (const Index index : past) {
      if (operations_[index].ret < cut_) continue;
      (operations_[index].observes() && index != stuck_ ? observers : fixed).push_back(index);
    }
    const auto with = [&](Indices core) {
      core.insert(core.end(), fixed.begin(), fixed.end());
      return core;
    };
    shrink(observers, [&](const Indices& rest) { return fails(with(rest), cut_); });
    const Indices core = with(observers);
    Indices needed = relevant(history_, select(operations_, core));
    for (Index& index : needed) index = core[index];
    return needed;
  }

 private:
  static constexpr Time beginning = std::numeric_limits<Time>::min();

  /// An operation that is under way at the cut may have taken effect before it.
  bool fails(std::span<const Index> chosen, Time cut) {
    Big<Operation> part;
    for (const Index index : chosen) {
      Operation operation = operations_[index];
      if (operation.ret < cut || (operation.call < cut && operation.observes())) continue;
      if (operation.call < cut) operation.ret = never;
      part.push_back(operation);
    }
    allowance_.spend(chosen.size());
    return !search(history_, part, {cut == beginning, scope_.horizon}, allowance_).linearizable();
  }

  /// Doubles the stretch until it fails, then halves the difference.
  void find_cut(const Indices& past) {
    const auto fails_within = [&](std::size_t length) {
      const Time cut = operations_[past[past.size() - length]].call;
      if (!fails(past, cut)) return false;
      cut_ = cut;
      return true;
    };
    within_allowance([&] {
      std::size_t low = 0;
      std::size_t high = 1;
      while (high < past.size() && !fails_within(high)) low = std::exchange(high, 2 * high);
      for (high = std::min(high, past.size()); high - low > 1;) {
        const std::size_t middle = std::midpoint(low, high);
        (fails_within(middle) ? high : low) = middle;
      }
    });
  }

  const History& history_;
  Operations operations_;
  Index stuck_;
  Scope scope_;
  Allowance allowance_;
  Time cut_ = beginning;
};

}  // namespace

Indices failing_stretch(const History& history, Operations operations, Index stuck, const Watch& watch) {
  return CoreFinder(history, operations, stuck, watch).run();
}

}  // namespace heddle::history
