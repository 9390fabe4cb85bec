#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checker/result/result.hpp"

namespace heddle {

struct ValueRange {
  static constexpr std::int64_t most_values = 1024;

  std::int32_t low = 0;
  std::int32_t high = 0;  ///< Included.

  [[nodiscard]] bool is_valid() const { return low <= high && std::int64_t{high} - low < most_values; }
};

struct TraceOptions {
  std::optional<ValueRange> open;  ///< If given, a read of an `int` may give any of these values.
  bool shows_tries = false;
  std::size_t limit = 1000;      ///< Of the traces that are listed.
  std::size_t max_length = 200;  ///< In actions.
};

/// The first traces of a program, and what is known of the others. Counts are in decimal, of any size.
struct TraceList {
  std::vector<std::string> traces;  ///< Shortest first, then in the order of their actions' text.
  std::size_t max_length = 0;
  std::string count = "0";     ///< Of those up to `max_length`.
  std::string aborting = "0";  ///< Of those counted.
  std::string left_out = "0";  ///< Counted, but not listed.
  bool goes_on = false;        ///< Some executions have more than `max_length` actions.
  bool is_endless = false;     ///< ... and some are known to have no end.

  [[nodiscard]] bool is_complete() const { return left_out == "0" && !goes_on; }
};

/// If `stopped` comes with a list, it says why the list is cut off.
struct TracesResult : Result {
  std::optional<TraceList> list;
};

struct TraceDifference {
  std::string trace;
  std::string only_in;     ///< The file that has it.
  bool is_prefix = false;  ///< It is no whole trace, but the start of an infinite one.
};

struct EqualityResult : Result {
  std::optional<TraceDifference> difference;
};

/// An outcome, and an execution that ends with it.
struct OutcomeStory {
  /// Its row; nothing if the execution ends with a value that does not fit in 32 bits.
  std::optional<std::size_t> row;
  Story story;
};

/// One model at `access` and at `word` granularity. Its verdict is the first of the two that is not
/// `verified`, and its effort is that of all searches.
struct GranularityResult : Result {
  struct Pair {
    Result access;
    Result word;

    [[nodiscard]] bool has_outcomes() const { return access.outcomes && word.outcomes; }
  };

  int word_bits = 0;
  bool reports_races = true;
  Pair as_given;
  /// After a race: the two again, without races and properties, to get at their outcomes.
  std::optional<Pair> races_ignored;
  Outcomes only_access;
  Outcomes only_word;
  std::optional<OutcomeStory> example;  ///< Out of `only_word`.

  /// The pair whose outcomes are compared.
  [[nodiscard]] const Pair& compared() const { return races_ignored ? *races_ignored : as_given; }
  [[nodiscard]] bool is_same() const {
    return as_given.has_outcomes() && only_access.empty() && only_word.empty();
  }
};

}  // namespace heddle
