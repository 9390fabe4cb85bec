#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "checker/history/big.hpp"
#include "checker/history/options.hpp"
#include "checker/result/history_result.hpp"

namespace heddle::history {

[[nodiscard]] std::string_view name(Type type);
/// A container has `Insert` and `Remove`.
[[nodiscard]] constexpr bool is_container(Type type) { return type <= Type::PriorityQueue; }

/// A mutex is a set that can hold only `nil`: `Add` acquires it, and `Discard` releases it.
enum class Action : std::uint8_t {
  Insert,
  Remove,
  Drain,  ///< Only in files. It is recorded as removals, of which the last finds nothing.
  Add,
  Discard,
  Contains,
  ReadAll,  ///< Its value is a position in `History::member_lists`.
  Read,
  Write,
  Cas,
  Append,
  Increase,
};

struct Spelling {
  std::string_view word;
  Action action;
};
/// The words that a file may use. Reports use the first for each action.
[[nodiscard]] std::span<const Spelling> spellings(Type type);

using Time = std::int64_t;
inline constexpr Time never = std::numeric_limits<Time>::max();

/// An integer stands for itself. The lowest 2^32 numbers stand for other data, by way of `Symbols`.
using Value = std::int64_t;
inline constexpr Value nil = std::numeric_limits<Value>::min();
[[nodiscard]] constexpr bool is_integer(Value value) { return value >= nil + (Value{1} << 32U); }

/// The position of an operation in its history.
using Index = std::uint32_t;
using Indices = Big<Index>;
inline constexpr Index none = std::numeric_limits<Index>::max();
inline constexpr std::size_t max_operations = std::size_t{1} << 29U;

/// One operation precedes another if it returns before the other's call, so equal times overlap.
struct Operation {
  Time call = 0;
  Time ret = never;
  Value value = nil;          ///< The argument, or the result of `Remove` (`nil` if empty) or of `Read`.
  Value expected = nil;       ///< What `Cas` compares with. For `Remove`, the number of its drain, if any.
  std::uint32_t key = 0;      ///< A label of `Symbols`; 0 if there is no key.
  std::uint32_t process = 0;  ///< A label too. It has no bearing on the verdict.
  std::uint32_t line = 0;
  Action action = Action::Insert;
  bool result = true;  ///< Of `Add`, `Discard`, `Contains` and `Cas`.
  bool blind = false;  ///< An `Add` or a `Discard` that does not say whether it changed the set.

  /// It may take effect at any time after its call, or not at all, and its result is unknown.
  [[nodiscard]] bool pending() const { return ret == never; }
  /// It changes nothing, whatever the state.
  [[nodiscard]] bool observes() const {
    if (action == Action::Read || action == Action::Contains || action == Action::ReadAll) return true;
    return !pending() && (action == Action::Remove ? value == nil : !result);
  }
  [[nodiscard]] bool drains() const { return action == Action::Remove && expected != nil; }
  /// Whether two operations are *twins*: each can stand in for the other wherever their times allow.
  [[nodiscard]] bool is_twin_of(const Operation& other) const {
    return value == other.value && action == other.action && expected == other.expected &&
           (result || pending()) == (other.result || other.pending()) && blind == other.blind && !drains() &&
           (action != Action::Remove || pending() == other.pending());
  }
};
using Operations = std::span<const Operation>;

/// The removals of one drain lie side by side and have the same times. Each takes effect after the one
/// before.
[[nodiscard]] inline bool continues_drain(Operations operations, std::size_t i) {
  return i > 0 && i < operations.size() && operations[i].drains() &&
         operations[i].expected == operations[i - 1].expected;
}

/// Numbers the data that are not integers. Two are equal if their texts are.
class Symbols {
 public:
  /// A string's text is its content, with no escapes, between double quotes.
  [[nodiscard]] Value symbol(const std::string& text);
  [[nodiscard]] Value integer(std::int64_t number) {
    return is_integer(number) ? number : symbol(std::to_string(number));
  }
  [[nodiscard]] std::string text(Value value) const;
  /// What a key-value store holds: a string's content, an integer's digits, and nothing for `nil`.
  [[nodiscard]] std::string content(Value value) const;

  /// A value in 32 bits. The label of `nil` is 0.
  [[nodiscard]] std::uint32_t label(Value value) {
    if (value >= 0 && value < small) return small + static_cast<std::uint32_t>(value);
    return static_cast<std::uint32_t>((is_integer(value) ? symbol(std::to_string(value)) : value) - nil);
  }
  [[nodiscard]] std::string label_text(std::uint32_t label) const {
    return text(label >= small ? Value{label - small} : nil + label);
  }

 private:
  static constexpr std::uint32_t small = std::uint32_t{1} << 31U;

  std::vector<std::string> texts_{"nil"};
  std::unordered_map<std::string, Value> values_{{"nil", nil}};
};

/// A time in which a process that is no client, such as Jepsen's nemesis, was at work.
struct Disturbance {
  Time from = 0;
  Time to = never;
  std::uint32_t line = 0;
  std::string process;
  std::string what;
};

struct History {
  Type type = Type::Pool;
  Big<Operation> operations;
  Symbols symbols;
  Value initial = nil;  ///< What each register, string or counter holds at first. For a counter, `nil` is 0.
  std::vector<std::vector<Value>> member_lists;  ///< What each `ReadAll` gave, sorted.

  // The rest has no bearing on the verdict.
  std::vector<Disturbance> disturbances;
  HistoryTally tally;
  bool pairs_only = false;  ///< Every value written is a pair, yet none was taken for a key and a value.

  [[nodiscard]] Value initial_count() const { return initial == nil ? 0 : initial; }
  [[nodiscard]] const std::vector<Value>& members(const Operation& read) const {
    return member_lists[static_cast<std::size_t>(read.value)];
  }
};

/// As in `deq -> 3` or `cas(1, 2)`.
[[nodiscard]] std::string describe(const History& history, const Operation& operation);

/// 0, 1, 2 and so on.
[[nodiscard]] Indices all_indices(std::size_t count);
[[nodiscard]] Big<Operation> select(Operations operations, std::span<const Index> chosen);

}  // namespace heddle::history
