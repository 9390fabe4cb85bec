#include "checker/history/witness.hpp"

#include <algorithm>
#include <list>
#include <set>
#include <unordered_map>

namespace heddle::history {
namespace {

/// The object under one key.
class Sequential {
 public:
  explicit Sequential(const History& history)
      : history_(history),
        cell_(history.initial),
        count_(history.initial_count()),
        text_(history.symbols.content(history.initial)) {}

  /// Says whether the operation gets its recorded result.
  bool perform(const Operation& operation, Value taken) {
    const auto gives = [&](bool result) {
      return operation.pending() || operation.blind || result == operation.result;
    };
    const bool is_text = history_.type == Type::Kv;
    switch (operation.action) {
      case Action::Drain: return false;
      case Action::Insert: insert(operation.value); return true;
      case Action::Increase: count_ += operation.value; return true;
      case Action::ReadAll:
        return operation.pending() || std::ranges::equal(members_, history_.members(operation));
      case Action::Remove: return remove(operation.pending() ? taken : operation.value);
      case Action::Add: return gives(members_.insert(operation.value).second);
      case Action::Discard: return gives(members_.erase(operation.value) > 0);
      case Action::Contains: return gives(members_.contains(operation.value));
      case Action::Read:
        if (history_.type == Type::Counter) return count_ == operation.value;
        return is_text ? text_ == text(operation) : cell_ == operation.value;
      case Action::Write:
        if (is_text) text_ = text(operation);
        cell_ = operation.value;
        return true;
      case Action::Append: text_ += text(operation); return true;
      case Action::Cas:
        if (cell_ != operation.expected) return gives(false);
        cell_ = operation.value;
        return gives(true);
    }
    return false;
  }

 private:
  [[nodiscard]] bool is_sequence() const {
    return history_.type == Type::Queue || history_.type == Type::Stack;
  }
  [[nodiscard]] std::string text(const Operation& operation) const {
    return history_.symbols.content(operation.value);
  }

  void insert(Value value) {
    if (!is_sequence()) {
      bag_.insert(value);
    } else if (history_.type == Type::Queue) {
      sequence_.push_back(value);
    } else {
      sequence_.push_front(value);
    }
  }

  bool remove(Value value) {
    if (sequence_.empty() && bag_.empty()) return value == nil;
    if (is_sequence()) {
      const Value front = sequence_.front();
      sequence_.pop_front();
      return front == value;
    }
    const auto found = history_.type == Type::Pool ? bag_.find(value) : bag_.begin();
    if (found == bag_.end() || *found != value) return false;
    bag_.erase(found);
    return true;
  }

  const History& history_;
  std::list<Value> sequence_;
  std::multiset<Value> bag_;
  std::set<Value> members_;
  Value cell_;
  Value count_;
  std::string text_;
};

}  // namespace

bool is_legal(const History& history, const Witness& witness) {
  std::unordered_map<std::uint32_t, Sequential> objects;
  std::vector<bool> placed(history.operations.size());
  Time latest_call = std::numeric_limits<Time>::min();
  for (const Step& step : witness) {
    if (step.operation >= placed.size() || placed[step.operation]) return false;
    if (continues_drain(history.operations, step.operation) && !placed[step.operation - 1]) return false;
    placed[step.operation] = true;
    const Operation& operation = history.operations[step.operation];
    latest_call = std::max(latest_call, operation.call);
    Sequential& object = objects.try_emplace(operation.key, history).first->second;
    if (operation.ret < latest_call || !object.perform(operation, step.taken)) return false;
  }
  for (Index i = 0; i < placed.size(); ++i) {
    if (!placed[i] && !history.operations[i].pending()) return false;
  }
  return true;
}

}  // namespace heddle::history
