#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "checker/result/timeline.hpp"
#include "checker/result/verdict.hpp"
#include "checker/result/watch.hpp"

namespace heddle {

/// What became of the contents of a history's file.
struct HistoryTally {
  std::size_t pending = 0;        ///< Operations that never returned.
  std::size_t events = 0;         ///< All that were read. A file of whole operations has none.
  std::size_t other_events = 0;   ///< Those of processes that are no clients.
  std::size_t failed = 0;         ///< Operations that ended in `:fail`, and so are left out.
  std::size_t skipped_lines = 0;  ///< Lines of a log that are neither blank nor taken as an event.
};

/// What `heddle history` found in one file.
struct HistoryResult {
  std::string file;
  std::string type;
  Verdict verdict = Verdict::Incomplete;
  std::size_t operations = 0;
  HistoryTally tally;
  double seconds = 0;

  Kind kind = Kind::NotLinearizable;  ///< Of a violation; or `Vacuous`.
  std::string pattern;                ///< Of a history that is not linearizable.
  std::string message;                ///< The rule that a violation breaks, or what is wrong with the file.
  std::uint32_t line = 0;             ///< Of an error, or of the operation whose return no order gets past.
  std::string hint;                   ///< A flag that might be missing, as a sentence.
  std::vector<Bar> core;
  std::vector<Bar> bands;  ///< What the nemesis did, over the whole history.
  std::optional<std::vector<Bar>> witness;
  Stop stop = Stop::Interrupt;  ///< Why it is incomplete.
};

/// An error, else a violation, else an incomplete search, if any file has one.
[[nodiscard]] inline Verdict worst(std::span<const HistoryResult> results) {
  for (const Verdict verdict : {Verdict::Error, Verdict::Violated, Verdict::Incomplete}) {
    for (const HistoryResult& result : results) {
      if (result.verdict == verdict) return verdict;
    }
  }
  return Verdict::Verified;
}

}  // namespace heddle
