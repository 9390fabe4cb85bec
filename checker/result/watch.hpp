#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <limits>
#include <new>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

namespace heddle {

/// Why a search ended before it was complete.
enum class Stop : std::uint8_t {
  Interrupt,
  Time,
  Memory,
  States,
  Disk,
  Size,       ///< The model passed one of heddle's own limits, such as that of the call depth.
  Bound,      ///< It was asked to try only some of the schedules.
  Imprecise,  ///< An abstract domain can neither prove the model nor refute it.
};

struct Stopped : std::exception {
  explicit Stopped(Stop why, std::string more = {}) : reason(why), detail(std::move(more)) {}

  Stop reason;
  std::string detail;  ///< From Disk on: what happened, as a clause.
};

/// How far a breadth-first search has come.
struct Frontier {
  std::uint64_t depth = 0;   ///< So many levels are finished.
  std::uint64_t size = 0;    ///< Of the next level.
  std::uint64_t before = 0;  ///< Of the last that is finished.

  [[nodiscard]] const char* trend() const {
    return size > before ? "growing" : size < before ? "shrinking" : "steady";
  }
};

/// The link between a search and whoever waits for it. Workers share it, and a signal handler may `stop`.
class Watch {
 public:
  void stop(Stop reason) { stop_.store(static_cast<int>(reason), std::memory_order_relaxed); }
  /// Takes back a `stop`. No search may be under way.
  void resume() {
    stop_ = -1;
    end_of_reprieve_ = 0;
  }

  /// Throws `Stopped` once `stop` has been called. It is cheap, and every long loop calls it.
  void poll() const {
    if (const int reason = stop_.load(std::memory_order_relaxed); reason >= 0) [[unlikely]] {
      if (!is_reprieved()) throw Stopped(static_cast<Stop>(reason));
    }
  }

  /// Shows how far the search has come. Throws `Stopped` past `max_states`.
  void count(std::uint64_t states) {
    states_.store(states, std::memory_order_relaxed);
    if (on_count != nullptr) on_count(states);
    if (deadline && Clock::now() > *deadline) stop(Stop::Time);
    if (states > max_states) throw Stopped(Stop::States);
  }
  void reach(const Frontier& frontier) {
    depth_.store(frontier.depth, std::memory_order_relaxed);
    size_.store(frontier.size, std::memory_order_relaxed);
    before_.store(frontier.before, std::memory_order_relaxed);
  }
  /// For a line of progress: its parts may be of two levels.
  [[nodiscard]] Frontier frontier() const { return {depth_, size_, before_}; }
  [[nodiscard]] std::uint64_t states() const { return states_.load(std::memory_order_relaxed); }

  std::uint64_t max_states = std::numeric_limits<std::uint64_t>::max();
  // These are for a program that has no second thread to watch from. `count` heeds them.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  static inline void (*on_count)(std::uint64_t states) = nullptr;

 private:
  friend class Reprieve;
  using Clock = std::chrono::steady_clock;

  [[nodiscard, gnu::cold]] bool is_reprieved() const {
    if (reprieves_ == 0) return false;
    const Clock::duration now = Clock::now().time_since_epoch();
    Clock::rep unset = 0;
    end_of_reprieve_.compare_exchange_strong(unset, (now + std::chrono::seconds(1)).count());
    return now.count() < end_of_reprieve_;
  }

  std::atomic<int> stop_{-1};
  std::atomic<std::uint64_t> states_{0};
  std::atomic<std::uint64_t> depth_{0};
  std::atomic<std::uint64_t> size_{0};
  std::atomic<std::uint64_t> before_{0};
  std::atomic<int> reprieves_{0};
  mutable std::atomic<Clock::rep> end_of_reprieve_{0};
};

/// While one lives, a stopped watch lets work go on for a second, so that what has been found can be told.
/// All reprieves of a watch share that second, which starts when the first of them meets the stop.
class Reprieve {
 public:
  explicit Reprieve(Watch& watch) : watch_(watch) { ++watch_.reprieves_; }
  Reprieve(const Reprieve&) = delete;
  Reprieve(Reprieve&&) = delete;
  Reprieve& operator=(const Reprieve&) = delete;
  Reprieve& operator=(Reprieve&&) = delete;
  ~Reprieve() { --watch_.reprieves_; }

 private:
  Watch& watch_;
};

/// Runs `work`, and says what stopped it, if anything did: the watch, the memory or the disk.
template <class Work>
[[nodiscard]] std::optional<Stopped> until_stopped(Work&& work) {
  try {
    std::forward<Work>(work)();
    return std::nullopt;
  } catch (const Stopped& stopped) {
    return stopped;
  } catch (const std::bad_alloc&) {
    return Stopped(Stop::Memory);
  } catch (const std::system_error& error) {
    return Stopped(Stop::Disk, error.what());
  }
}

}  // namespace heddle
