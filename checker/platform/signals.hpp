#pragma once

#include <atomic>

#include "checker/result/watch.hpp"

namespace heddle {

/// From now on SIGINT and SIGTERM interrupt the command, which then reports what it has. Another one ends the
/// process, unless it comes within a second: `timeout` sends two at once. A closed pipe or a full quota shows
/// as a failed write.
void handle_signals();

[[nodiscard]] bool was_interrupted();
/// For a session that goes on after Ctrl-C.
void forget_interrupt();

/// While it lives, an interrupt stops this watch. One that has come before does so at once.
class StopOnInterrupt {
 public:
  explicit StopOnInterrupt(Watch& watch);
  StopOnInterrupt(const StopOnInterrupt&) = delete;
  StopOnInterrupt(StopOnInterrupt&&) = delete;
  StopOnInterrupt& operator=(const StopOnInterrupt&) = delete;
  StopOnInterrupt& operator=(StopOnInterrupt&&) = delete;
  ~StopOnInterrupt() { *slot_ = nullptr; }

 private:
  std::atomic<Watch*>* slot_;
};

}  // namespace heddle
