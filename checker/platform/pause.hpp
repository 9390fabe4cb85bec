#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace heddle {

/// Sleeps for so long, but a minute at most, or until a stop is requested: then it gives false. It does not
/// allocate, since that may throw while a limit on memory holds.
inline bool pause_for(double seconds, const std::stop_token& done) {
  std::mutex mutex;
  std::condition_variable woken;
  const std::stop_callback on_done(done, [&] {
    const std::lock_guard guard(mutex);
    woken.notify_all();
  });
  std::unique_lock lock(mutex);
  return !woken.wait_for(lock, std::chrono::duration<double>(std::min(seconds, 60.0)),
                         [&] { return done.stop_requested(); });
}

}  // namespace heddle
