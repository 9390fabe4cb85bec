#include "checker/history/timetable.hpp"

#include <algorithm>

#include "checker/history/sorting.hpp"
#include "checker/store/word.hpp"

namespace heddle::history {
namespace {

/// Gives the moments of each call, then those of each return, then the last moment.
Big<Moment> find_moments(Operations operations) {
  const auto count = static_cast<Index>(operations.size());
  // Calls have the lower numbers, so they come first on a tie. A missing return is mended by the caller.
  const Indices events = sorted_by(2 * operations.size(), [&](Index event) {
    if (event < count) return operations[event].call;
    const Operation& operation = operations[event - count];
    return operation.pending() ? operation.call : operation.ret;
  });
  Big<Moment> moments(events.size() + 1);
  Moment now = 0;
  Moment after_return = 0;
  for (const Index event : events) {
    // Without a branch, since calls and returns come in no pattern.
    const auto returns = static_cast<Moment>(event >= count);
    now += after_return & ~returns;
    moments[event] = now;
    after_return = returns;
  }
  moments.back() = now + 1;
  return moments;
}

/// An operation with a value. Pairing visits these in no order, so all that it needs lies together.
struct Brief {
  Value value;
  Interval when;
  Index operation;
  bool inserts;
};

class Pairer {
 public:
  explicit Pairer(Operations operations) {
    const Big<Moment> moments = find_moments(operations);
    result_.table.end = moments.back();
    briefs_.reserve(operations.size());
    for (Index i = 0; i < operations.size(); ++i) {
      const Operation& operation = operations[i];
      const Interval when{moments[i], operation.pending() ? moments.back() : moments[operations.size() + i]};
      const bool inserts = operation.action == Action::Insert;
      if (operation.expected != nil) result_.drains = true;
      if (operation.pending() && !inserts) {
        result_.pending.push_back({when, i});
      } else if (operation.value == nil) {
        result_.table.empties.push_back({when, i});
      } else {
        briefs_.push_back({operation.value, when, i, inserts});
      }
    }
    std::ranges::sort(result_.pending, {}, [](const Removal& removal) {
      return std::pair(removal.when.first, removal.operation);
    });
  }

  Pairing run() && {
    const auto value = [&](Index i) { return briefs_[i].value; };
    const Indices order = sorted_by(briefs_.size(), value);
    result_.table.items.reserve(briefs_.size());
    std::size_t fetched = 0;
    std::size_t done = 0;
    for_each_run(order, value, [&](std::span<const Index> run) {
      done += run.size();
      for (; fetched < std::min(done + 32, order.size()); ++fetched) prefetch(&briefs_[order[fetched]]);
      pair(run);
    });
    return std::move(result_);
  }

 private:
  void pair(std::span<const Index> run) {
    std::size_t insertions = 0;
    std::array<const Brief*, 2> found{};
    for (const Index index : run) {
      const Brief& brief = briefs_[index];
      insertions += static_cast<std::size_t>(brief.inserts);
      found[static_cast<std::size_t>(brief.inserts)] = &brief;
    }
    const auto [removal, insertion] = found;
    const Moment end = result_.table.end;
    if (insertion == nullptr) {
      refuse(Pattern::NeverInserted, run, 0);
    } else if (run.size() > 2 * insertions) {
      refuse(Pattern::RemovedTwice, run, insertions);
    } else if (insertions > 1) {
      result_.repeats = true;
    } else if (removal != nullptr) {
      if (removal->when.last < insertion->when.first) refuse(Pattern::RemovedEarly, run, 1);
      result_.table.items.push_back(
          {insertion->when, removal->when, insertion->operation, removal->operation});
    } else if (insertion->when.last != end) {
      result_.table.items.push_back({insertion->when, {end, end}, insertion->operation, none});
    }
  }

  void refuse(Pattern pattern, std::span<const Index> run, std::size_t insertions) {
    if (result_.violation) return;
    Decision fault{.pattern = pattern};
    std::size_t removals = 0;
    for (const Index index : run) {
      // One removal too many is enough.
      if (briefs_[index].inserts || removals++ <= insertions) fault.core.push_back(briefs_[index].operation);
    }
    result_.violation = std::move(fault);
  }

  Big<Brief> briefs_;
  Pairing result_;
};

}  // namespace

Pairing pair_up(Operations operations) { return Pairer(operations).run(); }

}  // namespace heddle::history
