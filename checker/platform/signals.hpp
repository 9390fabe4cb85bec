#pragma once

#include "checker/result/watch.hpp"

namespace heddle {

/// From now on SIGINT and SIGTERM interrupt the command, which then reports what it has. Another one ends the
/// process, unless it comes within a second: `timeout` sends two at once. A closed pipe or a full quota shows
/// as a failed write.
void handle_signals();

[[nodiscard]] bool was_interrupted();
/// For a session that goes on after Ctrl-C.
void forget_interrupt();

/// While it is the innermost one, an interrupt stops this watch. An earlier interrupt does so at once.
class StopOnInterrupt {
 public:
  explicit StopOnInterrupt(Watch& watch);
  StopOnInterrupt(const StopOnInterrupt&) = delete;
  StopOnInterrupt& operator=(const StopOnInterrupt&) = delete;
  ~StopOnInterrupt();

 private:
  Watch* outer_;
};

}  // namespace heddle
