#pragma once

#include <chrono>
#include <thread>

#include "checker/report/result_report.hpp"
#include "checker/result/watch.hpp"
#include "checker/platform/memory.hpp"
#include "checker/platform/signals.hpp"

namespace heddle::cli {

/// The limits of one command, from the reading of its input to the writing of its files. Its watch stops when
/// the time is up, and on an interrupt.
class Budget {
 public:
  /// Time counts from when the budget was made, also if a model's `option` lines set the limits again.
  void set(const Limits& limits);
  /// Starts the clock anew, and takes back a stop.
  void restart();

  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }
  /// The limit on memory for what comes before or after a search. However low that is, it leaves room for an
  /// ordinary model and an ordinary report.
  [[nodiscard]] MemoryLimit limit_memory() const;

  Watch watch;

 private:
  StopOnInterrupt on_interrupt_{watch};
  Limits limits_{.memory = SIZE_MAX};
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::jthread timer_;
};

}  // namespace heddle::cli
