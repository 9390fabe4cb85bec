#include "checker/history/cells.hpp"

#include <algorithm>
#include <mutex>

#include "checker/history/container.hpp"
#include "checker/history/counter.hpp"
#include "checker/history/search.hpp"
#include "checker/history/set.hpp"
#include "checker/history/sorting.hpp"
#include "checker/history/stretch.hpp"
#include "checker/platform/team.hpp"

namespace heddle::history {
namespace {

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
    const auto key = [&](Index i) { return history.operations[i].key; };
    order_ = sorted_by(history.operations.size(), key);
    for_each_run(order_, key, [&](std::span<const Index> run) {
      const auto reads_all = [&](Index i) { return history.operations[i].action == Action::ReadAll; };
      if (history.type == Type::Set && std::ranges::none_of(run, reads_all)) {
        split_by_value(std::span(order_).subspan(run.data() - order_.data(), run.size()));
      } else {
        cells_.push_back(run);
      }
    });
    if (want_witness) orders_.resize(cells_.size());
  }

  /// Works in rounds with a growing allowance, so that a hard key cannot hide an easy violation under another
  /// key. The first key that is refused in the earliest round is reported, however many workers there are.
  Decision run() && {
    Indices open = all_indices(cells_.size());
    for (std::uint64_t scale = 64; !open.empty(); scale *= 8) {
      const bool last = open.size() == 1 || scale > UINT32_MAX;
      Indices left = open;
      const std::optional<Stopped> stopped = until_stopped([&] {
        in_parallel(open.size(), [&](std::size_t i) {
          Allowance allowance(watch_, last ? Allowance::unlimited : scale * (cells_[open[i]].size() + 1000));
          if (attempt(open[i], allowance)) left[i] = none;
        });
      });
      if (refused_ != none) return explain();
      if (stopped) throw Stopped(*stopped);
      std::erase(left, none);
      open = std::move(left);
    }
    return {.witness = interleave(history_.operations, orders_)};
  }

 private:
  void split_by_value(std::span<Index> run) {
    const Indices before(run.begin(), run.end());
    const auto value = [&](Index i) { return history_.operations[i].value; };
    std::ranges::transform(sorted_by(before.size(), [&](Index i) { return value(before[i]); }), run.begin(),
                           [&](Index i) { return before[i]; });
    for_each_run(run, value, [&](std::span<const Index> cell) { cells_.push_back(cell); });
  }

  /// A refusal has its core only if the cell is a container.
  Decision decide_cell(Big<Operation> part, Allowance& allowance) const {
    if (is_container(history_.type)) {
      for (Operation& operation : part) operation.key = 0;
      return decide_container({.type = history_.type, .operations = std::move(part)}, !orders_.empty(),
                              allowance);
    }
    if (history_.type == Type::Set || history_.type == Type::Mutex)
      return decide_set(history_, part, allowance);
    if (history_.type == Type::Counter) {
      const Index stuck = read_out_of_bounds(history_.initial_count(), part);
      if (stuck != none) return {.pattern = Pattern::OutOfBounds, .stuck = stuck};
    }
    return search(history_, part, {}, allowance);
  }

  /// Says whether the effort was enough.
  bool attempt(Index cell, Allowance& allowance) {
    try {
      allowance.spend(1);
      Decision decision = decide_cell(select(history_.operations, cells_[cell]), allowance);
      if (!decision.linearizable()) {
        const std::scoped_lock lock(mutex_);
        if (cell < refused_) refusal_ = std::move(decision);
        refused_ = std::min(refused_, cell);
      } else if (!orders_.empty()) {
        lift(decision, cells_[cell]);
        orders_[cell] = std::move(decision.witness);
      }
      return true;
    } catch (const Allowance::Spent&) {
      return false;
    }
  }

  [[nodiscard]] Decision explain() {
    Big<Operation> part = select(history_.operations, cells_[refused_]);
    if (refusal_.member) {
      const Projection projection = project(history_, part, *refusal_.member);
      const auto stuck = static_cast<Index>(std::ranges::find(projection.origins, refusal_.stuck) -
                                            projection.origins.begin());
      refusal_.core = failing_stretch(history_, projection.operations, stuck, watch_);
      for (Index& index : refusal_.core) index = projection.origins[index];
    } else if (!is_container(history_.type)) {
      refusal_.core = failing_stretch(history_, part, refusal_.stuck, watch_);
    }
    lift(refusal_, cells_[refused_]);
    return std::move(refusal_);
  }

  const History& history_;
  const Watch& watch_;
  Indices order_;
  std::vector<std::span<const Index>> cells_;
  std::vector<Witness> orders_;  ///< Empty if no witness is wanted.

  std::mutex mutex_;
  Index refused_ = none;  ///< The first cell that is not linearizable.
  Decision refusal_;
};

}  // namespace

Decision decide_cells(const History& history, bool want_witness, const Watch& watch) {
  return Cells(history, want_witness, watch).run();
}

}  // namespace heddle::history
