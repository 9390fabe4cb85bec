#include "checker/history/cells.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "checker/history/search.hpp"
#include "checker/history/set.hpp"
#include "checker/history/shrink.hpp"
#include "checker/history/sorting.hpp"

namespace heddle::history {
namespace {

/// Looks for a short stretch before the stuck operation that fails whatever the cell held at its beginning.
/// Deleting a write could make a legal history illegal, so nothing less than the whole past may go.
class CoreFinder {
 public:
  CoreFinder(const History& history, Operations operations, Index stuck, const Watch& watch)
      : history_(history),
        operations_(operations),
        stuck_(stuck),
        scope_{.horizon = operations[stuck].ret},
        effort_(effort_to_shrink(watch, operations.size())) {}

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
    effort_.spend(chosen.size());
    return !search(history_, part, {cut == beginning, scope_.horizon}, effort_).linearizable();
  }

  /// Doubles the stretch until it fails, then halves the difference.
  void find_cut(const Indices& past) {
    const auto fails_within = [&](std::size_t length) {
      const Time cut = operations_[past[past.size() - length]].call;
      if (!fails(past, cut)) return false;
      cut_ = cut;
      return true;
    };
    try {
      std::size_t low = 0;
      std::size_t high = 1;
      while (high < past.size() && !fails_within(high)) low = std::exchange(high, 2 * high);
      for (high = std::min(high, past.size()); high - low > 1;) {
        const std::size_t middle = std::midpoint(low, high);
        (fails_within(middle) ? high : low) = middle;
      }
    } catch (const Effort::Spent&) {
      return;
    } catch (const Stopped&) {
      return;
    }
  }

  const History& history_;
  Operations operations_;
  Index stuck_;
  Scope scope_;
  Effort effort_;
  Time cut_ = beginning;
};

/// One order for all keys. Each step goes at the latest call so far on its key, which lies in its interval.
Witness interleave(Operations operations, const std::vector<Witness>& orders) {
  Witness steps;
  Big<Time> times;
  for (const Witness& order : orders) {
    Time now = std::numeric_limits<Time>::min();
    for (const Step& step : order) {
      now = std::max(now, operations[step.operation].call);
      steps.push_back(step);
      times.push_back(now);
    }
  }
  Witness witness;
  for (const Index i : sorted_by(steps.size(), [&](Index step) { return times[step]; })) {
    witness.push_back(steps[i]);
  }
  return witness;
}

class Cells {
 public:
  Cells(const History& history, bool want_witness, const Watch& watch) : history_(history), watch_(watch) {
    const auto key = [&](Index i) {
      return history.type == Type::Set ? history.operations[i].value : Value{history.operations[i].key};
    };
    order_ = sorted_by(history.operations.size(), key);
    for_each_run(order_, key, [&](std::span<const Index> run) { cells_.push_back(run); });
    if (want_witness) orders_.resize(cells_.size());
  }

  /// Works in rounds of growing effort, so that a hard key cannot hide a plain fault under another. The
  /// first key refused in the first such round is reported, however many workers there are.
  Decision run() && {
    Indices open(cells_.size());
    std::iota(open.begin(), open.end(), 0);
    for (std::uint64_t scale = 64; !open.empty(); scale *= 8) {
      Indices stuck(open.size(), none);
      const bool last = open.size() == 1 || scale > UINT32_MAX;
      Indices left = open;
      const std::optional<Stopped> stopped = until_stopped([&] {
        tbb::parallel_for(std::size_t{0}, open.size(), [&](std::size_t i) {
          Effort effort(watch_, last ? Effort::unlimited : scale * (cells_[open[i]].size() + 1000));
          if (attempt(open[i], effort, stuck[i])) left[i] = none;
        });
      });
      const auto first = std::ranges::find_if(stuck, [](Index index) { return index != none; });
      if (first != stuck.end()) return explain(cells_[open[first - stuck.begin()]], *first);
      if (stopped) throw Stopped(*stopped);
      std::erase(left, none);
      open = std::move(left);
    }
    return {.witness = interleave(history_.operations, orders_)};
  }

 private:
  /// Says whether the effort was enough.
  bool attempt(Index cell, Effort& effort, Index& stuck) {
    const Big<Operation> part = select(history_.operations, cells_[cell]);
    try {
      effort.spend(1);
      Decision decision =
          history_.type == Type::Set ? decide_member(part) : search(history_, part, {}, effort);
      stuck = decision.stuck;
      lift(decision, cells_[cell]);
      if (!orders_.empty()) orders_[cell] = std::move(decision.witness);
      return true;
    } catch (const Effort::Spent&) {
      return false;
    }
  }

  [[nodiscard]] Decision explain(std::span<const Index> cell, Index stuck) const {
    const Big<Operation> part = select(history_.operations, cell);
    Decision decision{.pattern = history_.type == Type::Set ? Pattern::Membership : Pattern::ImpossibleResult,
                      .core = CoreFinder(history_, part, stuck, watch_).run(),
                      .stuck = stuck};
    lift(decision, cell);
    return decision;
  }

  const History& history_;
  const Watch& watch_;
  Indices order_;
  std::vector<std::span<const Index>> cells_;
  std::vector<Witness> orders_;  ///< Empty if no witness is wanted.
};

}  // namespace

Decision decide_cells(const History& history, bool want_witness, const Watch& watch) {
  return Cells(history, want_witness, watch).run();
}

}  // namespace heddle::history
