#pragma once

#include <mutex>
#include <optional>
#include <utility>

namespace heddle {

/// Of the values that workers offer at once, the one with the least key. It is read when they are done.
template <class Key, class Value = Key>
class Least {
 public:
  void offer(Key key, Value value) {
    const std::scoped_lock lock(mutex_);
    if (value_ && key_ <= key) return;
    key_ = key;
    value_ = std::move(value);
  }

  [[nodiscard]] const std::optional<Value>& get() const { return value_; }

 private:
  std::mutex mutex_;
  Key key_{};
  std::optional<Value> value_;
};

}  // namespace heddle
