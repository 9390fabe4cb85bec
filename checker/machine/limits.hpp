#pragma once

#include <cstddef>

/// How far a running model may grow. Past one of these the search is `incomplete`.
namespace heddle::run_limits {

inline constexpr std::size_t call_depth = 4096;
inline constexpr std::size_t stack_words = std::size_t{1} << 20U;
inline constexpr std::size_t spawned_threads = 256;
inline constexpr std::size_t heap_words = std::size_t{1} << 18U;
inline constexpr std::size_t paths_of_step = std::size_t{1} << 22U;

// In an abstract domain.
inline constexpr int listed_choices = 16;                            ///< A wider `choose` gives one unknown.
inline constexpr std::size_t instructions_of_abstract_step = 65536;  ///< Then it ends at a jump back.
inline constexpr int pinned_values = 4096;                           ///< Of one index, size or argument.
inline constexpr std::size_t approximations_of_action = 256;         ///< Past this, a loop may be endless.

}  // namespace heddle::run_limits
