#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "checker/api/model.hpp"
#include "checker/platform/network.hpp"
#include "checker/result/thresholds.hpp"
#include "checker/result/watch.hpp"
#include "por/reductions.hpp"

namespace heddle {

/// How to search. An option that is not given comes from the model's `option` lines, or has its default.
struct RunOptions {
  std::optional<por::Reductions> reductions;  ///< By default, all.
  std::optional<std::size_t> jobs;            ///< Workers; by default, one for each core.
  std::optional<std::uint64_t> max_memory;    ///< In bytes; by default, most of what there is.
  std::optional<double> max_time;             ///< In seconds.
  std::optional<std::uint64_t> max_states;

  friend bool operator==(const RunOptions&, const RunOptions&) = default;
};

struct Limits {
  std::uint64_t memory = 0;
  std::optional<double> seconds;
  std::optional<std::uint64_t> states;
};

struct Progress {
  std::uint64_t states = 0;
  std::uint64_t memory = 0;
  double seconds = 0;
  bool is_last = false;  ///< The search has ended.
  Frontier frontier;     ///< Its depth is 0 if the search has no levels.
};

/// One budget of time, memory and states, for all the work that is done with it. Its time counts from when it
/// is made. One thread at a time may use it, but any may `interrupt` it.
class Job {
 public:
  /// All the processes of a network must make one and the same call of `verify` or `list_outcomes`. Process 0
  /// gets the result.
  explicit Job(const RunOptions& options = {}, Network* processes = nullptr);

  /// Whatever is under way or comes later is `incomplete`.
  void interrupt() { watch.stop(Stop::Interrupt); }
  /// Starts the clock anew, and takes back an interrupt or a limit that was reached.
  void restart();
  /// Takes the options that were not given from a model's `option` lines. Every search does so itself.
  /// Throws `InputError` for a bad value.
  void adopt(const Model& model);

  /// Reads a model's file, which may be a pipe, and those that it imports. Throws `InputError`, or `Stopped`
  /// at a limit.
  [[nodiscard]] std::shared_ptr<const Source> read(const std::string& path, const ModelOptions& options = {},
                                                   const SavedResult& saved = {}) const;
  /// Runs work other than a search, and throws `Stopped` if memory runs out. However low the limit is, it
  /// leaves room for an ordinary model and an ordinary report.
  void within_memory(const std::function<void()>& work) const;

  [[nodiscard]] const RunOptions& options() const { return options_; }
  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] std::size_t workers() const;
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  /// Called from another thread, four times a second, once a search of a model has taken a second.
  std::function<void(const Progress&)> on_progress;
  Watch watch;
  Thresholds thresholds;
  Network* const network;

 private:
  void apply(const RunOptions& options);

  RunOptions given_;
  RunOptions options_;
  Limits limits_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::jthread timer_;
};

}  // namespace heddle
