#include "checker/history/set.hpp"

#include <array>
#include <queue>

#include "checker/history/sorting.hpp"

namespace heddle::history {
namespace {

/// A value is in or out, and each successful `add` or `remove` flips it. A flip that no return needs yet can
/// always wait, and of two like flips the first to return can always go first. So the sweep has no choices.
class Sweep {
 public:
  explicit Sweep(Operations operations) : operations_(operations), placed_(operations.size()) {}

  void call(Index index) {
    const Operation& operation = operations_[index];
    if (!operation.observes()) {
      flips_.at(needs(operation)).emplace(operation.ret, index);
    } else if (!operation.pending()) {
      needs(operation) == present_ ? place(index) : observers_.push_back(index);
    }
  }

  /// Says whether the operation can be placed by now.
  bool finish(Index index) {
    while (!placed_[index]) {
      auto& flips = flips_.at(present_);
      if (flips.empty()) return false;
      place(flips.top().second);
      flips.pop();
      present_ = !present_;
      for (const Index observer : observers_) place(observer);
      observers_.clear();
    }
    return true;
  }

  Witness witness() && { return std::move(witness_); }

 private:
  using Flip = std::pair<Time, Index>;

  /// Whether the value must be present just before the operation.
  static bool needs(const Operation& operation) {
    return (operation.result || operation.pending()) != (operation.action == Action::Add);
  }

  void place(Index index) {
    placed_[index] = true;
    witness_.push_back({index});
  }

  Operations operations_;
  bool present_ = false;
  std::vector<bool> placed_;
  std::array<std::priority_queue<Flip, std::vector<Flip>, std::greater<>>, 2> flips_;
  std::vector<Index> observers_;  ///< They wait for the next flip.
  Witness witness_;
};

}  // namespace

Decision decide_member(Operations operations) {
  const auto count = static_cast<Index>(operations.size());
  const auto time = [&](Index event) {
    return event < count ? operations[event].call : operations[event - count].ret;
  };
  Sweep sweep(operations);
  for (const Index event : sorted_by(2 * operations.size(), time)) {
    if (event < count) {
      sweep.call(event);
    } else if (time(event) != never && !sweep.finish(event - count)) {
      return {.pattern = Pattern::Membership, .stuck = event - count};
    }
  }
  return {.witness = std::move(sweep).witness()};
}

}  // namespace heddle::history
