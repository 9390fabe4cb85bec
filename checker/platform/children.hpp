#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace heddle {

struct ChildResult {
  enum class End : std::uint8_t { Returned, TimedOut, Died };
  End end = End::Died;
  std::string output;  ///< What the task returned, which may hold no null character.
  double seconds = 0;
};

/// Runs the tasks 0 to `count` - 1, each in a process of its own and at most `jobs` at once, so that none can
/// harm another. One that takes more than `seconds` is killed. A task may not use TBB's workers, which a
/// forked process lacks. After Ctrl-C, all are killed and the results mean nothing.
[[nodiscard]] std::vector<ChildResult> run_in_children(std::size_t count, std::size_t jobs, double seconds,
                                                       const std::function<std::string(std::size_t)>& task);

}  // namespace heddle
