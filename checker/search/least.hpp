#pragma once

#include <mutex>
#include <optional>

namespace heddle {

/// Of the values that workers offer at once, the one with the least key. It is read when they are done.
template <class Key, class Value = Key>
class Least {
 public:
  /// `make` gives the value, and is called only if the key is the least so far.
  template <class Make>
  void offer(Key key, const Make& make) {
    const std::scoped_lock lock(mutex_);
    if (value_ && key_ <= key) return;
    key_ = key;
    value_ = make();
  }

  [[nodiscard]] const std::optional<Value>& get() const { return value_; }

 private:
  std::mutex mutex_;
  Key key_{};
  std::optional<Value> value_;
};

}  // namespace heddle
