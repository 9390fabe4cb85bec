#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace heddle::cli {

/// False, with `errno` set, if it cannot.
[[nodiscard]] bool write_all(int descriptor, std::string_view content);

/// From the root and through all links; empty if that fails.
[[nodiscard]] std::filesystem::path resolved(const std::filesystem::path& path);

/// Throws `InputError` if it is plain already that `write_whole` would fail. Call it before a long search.
void require_writable(const std::string& path);

/// Writes a file whole, or throws `InputError` and leaves what was there. An old file keeps its permissions,
/// and a link stays a link. A device or a pipe is simply written to.
void write_whole(const std::string& path, std::string_view content);

}  // namespace heddle::cli
