#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "checker/result/watch.hpp"

namespace heddle {

/// False, with `errno` set, if it cannot.
[[nodiscard]] bool write_all(int descriptor, std::string_view content);

/// Prints, or throws `InputError`. It waits for a slow reader, such as a pager, until there is an interrupt.
void write_result(int descriptor, std::string_view content);

/// Whether the path is a device, a pipe, or where one of the process's own descriptors goes. Writing to one
/// of those replaces nothing.
[[nodiscard]] bool is_stream(const std::string& path);

/// From the root and through all links; empty if that fails.
[[nodiscard]] std::filesystem::path resolved(const std::filesystem::path& path);

/// Throws `InputError` if it is plain already that `write_whole` would fail. Call it before a long search.
void require_writable(const std::string& path);

/// Writes a file whole, or throws `InputError` and leaves what was there. An old file keeps its permissions,
/// and a link stays a link. A stream is simply written to, and throws `Stopped` if the watch stops while its
/// reader keeps it waiting.
void write_whole(const std::string& path, std::string_view content, const Watch& watch);

}  // namespace heddle
