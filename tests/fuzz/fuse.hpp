#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "checker/result/watch.hpp"

namespace heddle::test {

/// A watch that stops by itself, since a short input can ask for a long search.
class Fuse {
 public:
  Watch watch;

 private:
  std::jthread timer_{[this](const std::stop_token& done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, done, std::chrono::milliseconds(100), [] { return false; });
    watch.stop(Stop::Time);
  }};
};

}  // namespace heddle::test
