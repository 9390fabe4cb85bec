#pragma once

#include <functional>

#include "checker/search/replay.hpp"

namespace heddle {

/// Nobody reads a story of more actions line by line, so it is not worth the time to make it shorter or
/// clearer.
inline constexpr std::size_t longest_story_to_polish = 100'000;

/// A schedule that fails in the same way with fewer actions and fewer switches, as far as a bounded effort
/// can find one.
[[nodiscard]] Schedule shorten(Simulator& simulator, Counterexample counterexample);

/// Runs a schedule, and gives its counterexample if that counts as the same.
using Rerun = std::function<std::optional<Counterexample>(const Schedule&)>;
[[nodiscard]] Schedule shorten(Simulator& simulator, Counterexample counterexample, const Rerun& rerun);

}  // namespace heddle
