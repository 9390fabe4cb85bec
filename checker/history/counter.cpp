#include "checker/history/counter.hpp"

#include <algorithm>

#include "checker/history/sorting.hpp"

namespace heddle::history {
namespace {

class Counter final : public Specification {
 public:
  Counter(Value initial, Operations operations)
      : initial_(initial),
        operations_(operations),
        only_grows_(std::ranges::none_of(operations, [](const Operation& operation) {
          return operation.action == Action::Increase && operation.value < 0;
        })) {}

  [[nodiscard]] State start(bool fresh) const override {
    return fresh ? static_cast<State>(initial_) : unknown;
  }
  [[nodiscard]] bool is_certain(State /*state*/, Index last) const override {
    return last != none && operations_[last].action == Action::Read;
  }

  void step(State state, Index index, std::vector<Effect>& effects) override {
    const auto value = static_cast<State>(operations_[index].value);
    if (operations_[index].action == Action::Increase) {
      effects.push_back({state == unknown ? unknown : state + value});
    } else if (state == unknown || state == value) {
      effects.push_back({value});
    }
  }

  // Additions commute, so one can be put off unless a read is under way. If none is negative, the sum must
  // never exceed a read that is under way.
  void narrow(const Situation& now, std::vector<Index>& candidates) override {
    std::optional<Value> least;
    for (const Index index : now.waiting) {
      const Operation& operation = operations_[index];
      if (operation.action == Action::Read)
        least = std::min(least.value_or(operation.value), operation.value);
    }
    std::erase_if(candidates, [&](Index i) {
      if (operations_[i].action == Action::Read) return false;
      if (!least) return i != now.urgent;
      return only_grows_ && now.state != unknown &&
             static_cast<Value>(now.state) + operations_[i].value > *least;
    });
  }

  [[nodiscard]] bool is_fatal_to_place(const Situation& now, Index operation) override {
    if (!only_grows_ || now.state == unknown || operations_[operation].action == Action::Read) return false;
    if (prospects_.empty()) look_ahead();
    const auto next =
        std::ranges::upper_bound(operations_, operations_[now.urgent].ret, {}, &Operation::call);
    const Prospect& prospect = prospects_[next - operations_.begin()];
    const Value sum = static_cast<Value>(now.state) + operations_[operation].value;
    if (!operations_[operation].pending()) return sum > prospect.least_read;
    Value placed = prospect.called;
    for (const Index index : now.waiting) placed -= sure_increase(index);
    return sum > prospect.least_read || sum - placed > prospect.least_surplus;
  }

 private:
  /// What is known just before a call.
  struct Prospect {
    Value called = 0;          ///< The sum of the completed additions called so far.
    Value least_read = never;  ///< Of the reads to come.
    /// The least by which one of them exceeds the additions that precede it. Pending ones must fit in that.
    Value least_surplus = never;
  };

  [[nodiscard]] Value sure_increase(Index i) const {
    return operations_[i].action == Action::Increase && !operations_[i].pending() ? operations_[i].value : 0;
  }

  void look_ahead() {
    const Indices returns = sorted_by(operations_.size(), [&](Index i) { return operations_[i].ret; });
    auto returned = returns.begin();
    Value returned_sum = 0;
    prospects_.resize(operations_.size() + 1);
    for (Index i = 0; i < operations_.size(); ++i) {
      for (; operations_[*returned].ret < operations_[i].call; ++returned)
        returned_sum += sure_increase(*returned);
      prospects_[i + 1].called = prospects_[i].called + sure_increase(i);
      if (operations_[i].action != Action::Read) continue;
      prospects_[i].least_read = operations_[i].value;
      prospects_[i].least_surplus = std::max(operations_[i].value, initial_) - returned_sum;
    }
    for (std::size_t i = operations_.size(); i-- > 0;) {
      prospects_[i].least_read = std::min(prospects_[i].least_read, prospects_[i + 1].least_read);
      prospects_[i].least_surplus = std::min(prospects_[i].least_surplus, prospects_[i + 1].least_surplus);
    }
  }

  Value initial_;
  Operations operations_;
  bool only_grows_;
  std::vector<Prospect> prospects_;
};

}  // namespace

std::unique_ptr<Specification> specify_counter(Value initial, Operations operations) {
  return std::make_unique<Counter>(initial, operations);
}

Index read_out_of_bounds(Value initial, Operations operations) {
  const auto count = static_cast<Index>(operations.size());
  // Calls have the lower numbers, so they come first on a tie.
  const auto time = [&](Index event) {
    return event < count ? operations[event].call : operations[event - count].ret;
  };
  struct Sums {
    Value up = 0;
    Value down = 0;
  };
  Sums called;
  Sums returned;
  Big<Sums> returned_before(count);
  for (const Index event : sorted_by(2 * operations.size(), time)) {
    if (time(event) == never) break;
    const Index index = event % count;
    const Value value = operations[index].value;
    if (operations[index].action == Action::Increase) {
      Sums& sums = event < count ? called : returned;
      (value > 0 ? sums.up : sums.down) += value;
    } else if (event < count) {
      returned_before[index] = returned;
    } else if (value < initial + returned_before[index].up + called.down ||
               value > initial + called.up + returned_before[index].down) {
      return index;
    }
  }
  return none;
}

}  // namespace heddle::history
