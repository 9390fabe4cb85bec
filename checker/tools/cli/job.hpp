#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <thread>

#include "checker/report/result_report.hpp"
#include "checker/result/watch.hpp"
#include "checker/platform/memory.hpp"
#include "checker/tools/cli/command.hpp"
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

/// Throws `InputError` for a value of the wrong form.
[[nodiscard]] Limits limits_of(const Settings& settings);

/// The search of a command. It sets the limits of the call's budget. While it lives, the limit on memory
/// holds exactly, and a run of more than a second shows its progress on standard error.
class Job {
 public:
  Job(const Call& call, const Settings& settings);

  /// Call it when the search is done: it lifts the limit on memory.
  [[nodiscard]] Circumstances finish(std::string file);

  Watch& watch;
  const std::size_t jobs;
  const Limits limits;

 private:
  void show_progress(const std::stop_token& done) const;

  Budget& budget_;
  Style style_;
  std::jthread progress_;
  std::optional<MemoryLimit> memory_limit_;
};

}  // namespace heddle::cli
