#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "checker/machine/machine.hpp"

namespace heddle {

/// A step with all that a story needs of it.
struct ToldStep {
  Step step;
  StepDetail detail;

  /// Of a step with no real path: the one that blocks, or else the spurious wakeup.
  [[nodiscard]] const PathDetail& blocked_path() const {
    return detail.blocked.empty() ? detail.paths.at(0) : detail.blocked.front();
  }
  /// The path that drains a write to a cell, or for 0 the last that drains any.
  [[nodiscard]] std::optional<std::uint32_t> drain_of(Address cell) const {
    for (auto path = static_cast<std::uint32_t>(detail.paths.size()); path-- > 0;) {
      const std::vector<Drained>& drained = detail.paths[path].drained;
      if (!drained.empty() && (cell == 0 || drained.front().cell == cell)) return path;
    }
    return std::nullopt;
  }
};

enum class Telling : std::uint8_t { NoEvents, Inputs, Sites, SharedEvents, AllEvents };

/// Runs steps in detail. Each story takes one path of a step, and many stories may pass through it, so the
/// latest steps with many paths are kept.
class Teller {
 public:
  /// For `ranks`, see `StepDetail`.
  [[nodiscard]] std::shared_ptr<const ToldStep> tell(Machine& machine, State& state, Address thread,
                                                     Telling telling, std::span<const Address> ranks = {});

 private:
  struct Entry;

  void keep(std::shared_ptr<Entry> wide);

  std::shared_ptr<Entry> last_;  ///< Its memory is used again, unless somebody still holds it.
  std::deque<std::shared_ptr<Entry>> wide_;
  std::size_t kept_paths_ = 0;
};

}  // namespace heddle
