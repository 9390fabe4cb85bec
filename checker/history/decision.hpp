#pragma once

#include <cstdint>
#include <exception>
#include <limits>
#include <optional>
#include <string_view>

#include "checker/history/history.hpp"
#include "checker/result/watch.hpp"

namespace heddle::history {

/// The way in which a history fails to be linearizable.
enum class Pattern : std::uint8_t {
  NeverInserted,
  RemovedEarly,
  RemovedTwice,
  NotEmpty,
  QueueOrder,
  StackOrder,
  SmallerPresent,
  Membership,
  LockOrder,
  OutOfBounds,
  ImpossibleResult,
};

/// As in JSON.
[[nodiscard]] std::string_view name(Pattern pattern);
/// The rule that is broken, as a clause.
[[nodiscard]] std::string_view rule(Pattern pattern);

struct Step {
  Index operation = none;
  Value taken = nil;  ///< What a removal took. For a pending one, the history does not say.
};
/// A legal order of all completed operations and some pending ones.
using Witness = Big<Step>;

struct Decision {
  std::optional<Pattern> pattern;  ///< Nothing if the history is linearizable.
  Indices core;                    ///< Operations that cannot be ordered, whatever the others do.
  Index stuck = none;              ///< After a search: the operation whose return no order gets past.
  std::optional<Value> member;     ///< The value of a set that `Membership` is about.
  Witness witness;

  [[nodiscard]] bool linearizable() const { return !pattern; }
};

/// Turns a decision about `select(operations, chosen)` into one about `operations`.
void lift(Decision& decision, std::span<const Index> chosen);

/// How much work an attempt may do. Each worker has its own.
class Allowance {
 public:
  static constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
  struct Spent : std::exception {};

  explicit Allowance(const Watch& watch, std::uint64_t steps = unlimited) : watch_(&watch), left_(steps) {}

  /// Throws `Spent`, or `Stopped` as the watch does.
  void spend(std::uint64_t steps) {
    watch_->poll();
    if (steps > left_) throw Spent();
    left_ -= steps;
  }
  [[nodiscard]] std::uint64_t left() const { return left_; }
  [[nodiscard]] const Watch& watch() const { return *watch_; }

 private:
  const Watch* watch_;
  std::uint64_t left_;
};

}  // namespace heddle::history
