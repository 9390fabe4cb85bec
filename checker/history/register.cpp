#include <algorithm>
#include <unordered_map>

#include "checker/history/specification.hpp"

namespace heddle::history {
namespace {

class Register final : public Specification {
 public:
  Register(Value initial, Operations operations) : initial_(initial), operations_(operations) {}

  [[nodiscard]] State start(bool fresh) const override {
    return fresh ? static_cast<State>(initial_) : unknown;
  }
  [[nodiscard]] bool is_certain(State /*state*/, Index last) const override {
    return last != none && operations_[last].result;
  }

  void step(State state, Index index, std::vector<Effect>& effects) override {
    const Operation& operation = operations_[index];
    const auto needed = static_cast<State>(need_of(operation));
    if (operation.action == Action::Cas && operation.observes()) {
      if (state != needed) effects.push_back({state});
    } else if (operation.action == Action::Write || state == unknown || state == needed) {
      effects.push_back({static_cast<State>(operation.value)});
    }
  }

  // An operation that may be left out or overwritten is of use only just before one that needs its value.
  void narrow(const Situation& now, std::vector<Index>& candidates) override {
    const auto can_wait = [&](Index i) {
      return operations_[i].pending() ||
             (now.hides_writes && operations_[i].action == Action::Write && i != now.urgent);
    };
    if (std::ranges::none_of(candidates, can_wait)) return;
    needed_.clear();
    for (const Index index : now.waiting) {
      const Operation& operation = operations_[index];
      if (operation.action == Action::Cas && operation.observes()) return;
      if (operation.action != Action::Write) needed_.push_back(need_of(operation));
    }
    std::ranges::sort(needed_);
    std::erase_if(candidates, [&](Index i) {
      return can_wait(i) && !std::ranges::binary_search(needed_, operations_[i].value);
    });
  }

  [[nodiscard]] bool is_fatal_to_place(const Situation& now, Index operation) override {
    const auto value = static_cast<Value>(now.state);
    return !operations_[operation].observes() && operations_[operation].value != value &&
           would_be_missed(value, now, operation);
  }
  [[nodiscard]] bool is_fatal_to_skip(const Situation& now) override {
    const Value value = operations_[now.urgent].value;
    return now.state != unknown && static_cast<State>(value) != now.state &&
           would_be_missed(value, now, now.urgent);
  }

 private:
  /// Of the operations on one value from this call on: the first return of one that needs the value, and the
  /// first call of one that gives it.
  struct Outlook {
    Time call = 0;
    Time needed_by = never;
    Time given_from = never;
  };

  static Value need_of(const Operation& operation) {
    return operation.action == Action::Cas ? operation.expected : operation.value;
  }

  /// Whether some operation needs the value before any can give it again. `gone` counts for neither.
  bool would_be_missed(Value value, const Situation& now, Index gone) {
    if (by_value_.empty()) index_by_value();
    const auto found = by_value_.find(value);
    if (found == by_value_.end()) return false;
    const auto next =
        std::ranges::upper_bound(found->second, operations_[now.urgent].ret, {}, &Outlook::call);
    Outlook outlook = next == found->second.end() ? Outlook() : *next;
    for (const Index index : now.waiting) {
      const Operation& operation = operations_[index];
      if (index == gone || (operation.action == Action::Cas && operation.observes())) continue;
      if (operation.action != Action::Read && operation.value == value) return false;
      if (operation.action != Action::Write && need_of(operation) == value) {
        outlook.needed_by = std::min(outlook.needed_by, operation.ret);
      }
    }
    return outlook.needed_by < outlook.given_from;
  }

  void index_by_value() {
    for (const Operation& operation : operations_) {
      if (operation.action == Action::Cas && operation.observes()) continue;
      if (operation.action != Action::Write) {
        by_value_[need_of(operation)].push_back({.call = operation.call, .needed_by = operation.ret});
      }
      if (operation.action != Action::Read) {
        by_value_[operation.value].push_back({.call = operation.call, .given_from = operation.call});
      }
    }
    for (auto& [value, list] : by_value_) {
      for (std::size_t i = list.size(); i-- > 1;) {
        list[i - 1].needed_by = std::min(list[i - 1].needed_by, list[i].needed_by);
        list[i - 1].given_from = std::min(list[i - 1].given_from, list[i].given_from);
      }
    }
  }

  Value initial_;
  Operations operations_;
  std::vector<Value> needed_;
  std::unordered_map<Value, std::vector<Outlook>> by_value_;
};

}  // namespace

std::unique_ptr<Specification> specify_register(Value initial, Operations operations) {
  return std::make_unique<Register>(initial, operations);
}

}  // namespace heddle::history
