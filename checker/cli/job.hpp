#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <thread>

#include "checker/cli/command.hpp"
#include "checker/report/result_report.hpp"
#include "checker/result/watch.hpp"
#include "checker/store/memory.hpp"
#include "frontend/ir/program.hpp"

namespace heddle::cli {

/// `--jobs`, `--max-memory` and `--max-time`.
[[nodiscard]] Flags job_flags();

/// `--max-time` is `max_time` in an `option` line.
[[nodiscard]] std::string option_name(const std::string& flag);

/// A flag's value or, failing that, the one that a model's `option` line gives.
class Settings {
 public:
  explicit Settings(const Call& call, std::map<std::string, ir::SearchOption> options = {})
      : call_(call), options_(std::move(options)) {}

  [[nodiscard]] std::optional<std::string> text(const std::string& flag) const;
  /// These throw `InputError` for a value of the wrong form.
  [[nodiscard]] std::optional<std::uint64_t> count(const std::string& flag, std::uint64_t least,
                                                   std::uint64_t most = UINT64_MAX) const;
  [[nodiscard]] std::optional<std::uint64_t> bytes(const std::string& flag) const;
  [[nodiscard]] std::optional<double> seconds(const std::string& flag) const;
  [[noreturn]] void refuse(const std::string& flag, const std::string& wanted) const;

 private:
  const Call& call_;
  std::map<std::string, ir::SearchOption> options_;
};

/// While it lives, the limits on memory, time and states hold, Ctrl-C stops the watch, and a run of more
/// than a second shows its progress on standard error.
class Job {
 public:
  Job(const Call& call, const Settings& settings);
  Job(const Job&) = delete;
  Job(Job&&) = delete;
  Job& operator=(const Job&) = delete;
  Job& operator=(Job&&) = delete;
  ~Job();

  /// Whether any job has been stopped by Ctrl-C.
  [[nodiscard]] static bool was_interrupted();
  /// Call it when the work is done: it lifts the limits, so that there is room to report.
  [[nodiscard]] Circumstances finish(std::string file);

  Watch watch;
  const std::size_t jobs;
  const Limits limits;

 private:
  void keep_watch(const std::stop_token& done, bool shows_progress);
  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  Style style_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::jthread watchman_;
  std::optional<MemoryLimit> memory_limit_;
};

}  // namespace heddle::cli
