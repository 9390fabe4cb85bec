#pragma once

#include <optional>
#include <span>

#include "checker/search/violation_cause.hpp"

namespace heddle {

/// Two accesses to the lowest address on which these race. Each list is sorted.
[[nodiscard]] std::optional<std::pair<Access, Access>> find_race(std::span<const Access> ours,
                                                                 std::span<const Access> theirs);

/// A race between two of the next steps in one state.
[[nodiscard]] std::optional<ViolationCause> find_race(std::span<const LiveThread> live_threads);

/// The event of a step that makes one of its accesses.
[[nodiscard]] Event event_of(const StepDetail& detail, const Access& access);

}  // namespace heddle
