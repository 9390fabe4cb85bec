#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace heddle {

// Each gives the tightest limit from the process's own control group up to the root, in either version of
// control groups. `/proc` and `/sys` are looked for in `root`.

/// In bytes.
[[nodiscard]] std::optional<std::size_t> control_group_memory(const std::filesystem::path& root = "/");
/// How many cores the CPU quota can keep busy, rounded up.
[[nodiscard]] std::optional<std::size_t> control_group_cores(const std::filesystem::path& root = "/");

}  // namespace heddle
