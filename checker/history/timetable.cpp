#include "checker/history/timetable.hpp"

#include <algorithm>

#include "checker/history/sorting.hpp"

namespace heddle::history {
namespace {

/// What pairing needs of an operation. It visits them in no order, so they had better be small.
struct Brief {
  Value value;
  std::array<Moment, 2> ends;

  [[nodiscard]] Interval when() const { return {ends[0], ends[1]}; }
};

/// Fills in the moments, and gives the last.
Moment find_moments(Operations operations, Big<Brief>& briefs) {
  const auto count = static_cast<Index>(operations.size());
  // Calls have the lower numbers, so they come first on a tie. A missing return is mended by the caller.
  const Indices events = sorted_by(2 * operations.size(), [&](Index event) {
    if (event < count) return operations[event].call;
    const Operation& operation = operations[event - count];
    return operation.pending() ? operation.call : operation.ret;
  });
  briefs.resize(count);
  Moment now = 0;
  bool after_return = false;
  for (const Index event : events) {
    const bool returns = event >= count;
    now += static_cast<Moment>(after_return && !returns);
    briefs[returns ? event - count : event].ends[returns ? 1 : 0] = now;
    after_return = returns;
  }
  return now + 1;
}

class Pairer {
 public:
  explicit Pairer(Operations operations) : inserts_(operations.size()) {
    result_.table.end = find_moments(operations, briefs_);
    for (Index i = 0; i < operations.size(); ++i) note(i, operations[i]);
    std::ranges::stable_sort(result_.pending, {}, [](const Removal& removal) { return removal.when.first; });
  }

  Pairing run() && {
    Indices order = sorted_by(valued_.size(), [&](Index i) { return briefs_[valued_[i]].value; });
    for (Index& index : order) index = valued_[index];
    result_.table.items.reserve(insertions_);
    for_each_run(
        order, [&](Index i) { return briefs_[i].value; }, [&](std::span<const Index> run) { pair(run); });
    return std::move(result_);
  }

 private:
  void note(Index index, const Operation& operation) {
    Brief& brief = briefs_[index];
    brief.value = operation.value;
    if (operation.pending()) brief.ends[1] = result_.table.end;
    const bool inserts = operation.action == Action::Insert;
    inserts_[index] = inserts;
    insertions_ += inserts ? 1 : 0;
    if (operation.pending() && !inserts) {
      result_.pending.push_back({brief.when(), index});
    } else if (operation.value == nil) {
      result_.table.empties.push_back({brief.when(), index});
    } else {
      if (valued_.empty()) valued_.reserve(briefs_.size());
      valued_.push_back(index);
    }
  }

  void pair(std::span<const Index> run) {
    std::size_t insertions = 0;
    std::array<Index, 2> found{none, none};
    for (const Index index : run) {
      insertions += inserts_[index];
      found[inserts_[index]] = index;
    }
    const auto [removal, insertion] = found;
    const Moment end = result_.table.end;
    if (insertions == 0) {
      refuse(Pattern::NeverInserted, run.first(1));
    } else if (run.size() > 2 * insertions) {
      refuse(Pattern::RemovedTwice, run);
    } else if (insertions > 1) {
      result_.repeats = true;
    } else if (removal != none) {
      const Item item{briefs_[insertion].when(), briefs_[removal].when(), insertion, removal};
      if (item.out.last < item.in.first) refuse(Pattern::RemovedEarly, run);
      result_.table.items.push_back(item);
    } else if (briefs_[insertion].when().last != end) {
      result_.table.items.push_back({briefs_[insertion].when(), {end, end}, insertion, none});
    }
  }

  void refuse(Pattern pattern, std::span<const Index> run) {
    if (result_.fault) return;
    Decision fault{.pattern = pattern};
    // One removal too many is enough.
    auto room = 1 + std::ranges::count_if(run, [&](Index i) { return inserts_[i] != 0; });
    for (const Index index : run) {
      if (inserts_[index] != 0 || room-- > 0) fault.core.push_back(index);
    }
    result_.fault = std::move(fault);
  }

  Big<Brief> briefs_;
  Big<std::uint8_t> inserts_;
  Indices valued_;
  std::size_t insertions_ = 0;
  Pairing result_;
};

}  // namespace

Pairing pair_up(Operations operations) { return Pairer(operations).run(); }

}  // namespace heddle::history
