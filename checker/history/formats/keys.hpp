#pragma once

#include "checker/history/formats/events.hpp"

namespace heddle::history {

/// The events of an operation that did not fail.
struct Exchange {
  Action action;
  const Event* invoke;
  const Event* ok;         ///< Null if it is pending.
  bool holds_key = false;  ///< Its value is `[key value]`.

  /// The event that has its value: the `:ok`, unless that leaves an argument out.
  [[nodiscard]] const Event& source() const {
    return ok != nullptr && (ok->value || returns_value(action)) ? *ok : *invoke;
  }
};

/// Sets `holds_key`, and says whether the history has keys in its values. With `Keyed::Auto`, it refuses a
/// history that can be read both ways, or whose calls disagree.
bool find_keys(Type type, std::span<Exchange> exchanges, Keyed keyed);

/// Whether there are values, and all of them are pairs.
[[nodiscard]] bool has_only_pairs(std::span<const Exchange> exchanges);

}  // namespace heddle::history
