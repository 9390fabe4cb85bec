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

/// What `heddle history` found in one file.
struct HistoryResult {
  std::string file;
  std::string type;
  Verdict verdict = Verdict::Incomplete;
  std::size_t operations = 0;
  std::size_t pending = 0;
  double seconds = 0;

  std::string pattern;     ///< Of a violation.
  std::string message;     ///< The rule that a violation breaks, or what is wrong with the file.
  std::uint32_t line = 0;  ///< Of an error, or of the operation whose return no order gets past.
  std::vector<Bar> core;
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
