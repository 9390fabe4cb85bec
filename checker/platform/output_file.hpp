#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "checker/result/watch.hpp"

namespace heddle {

enum class Console : std::uint8_t { Input, Output, Error };

[[nodiscard]] bool is_terminal(Console stream);
/// The width of the terminal, or 0 if the stream is none.
[[nodiscard]] std::size_t columns_of(Console stream);

/// False, with `errno` set, if it cannot.
[[nodiscard]] bool write_all(int descriptor, std::string_view content);

/// Prints, or throws `InputError`. It waits for a slow reader, such as a pager, until there is an interrupt.
void write_result(Console stream, std::string_view content);

/// Whether the path is a device, a pipe, or where one of the process's own descriptors goes. Writing to one
/// of those replaces nothing.
[[nodiscard]] bool is_stream(const std::string& path);

/// From the root and through all links; empty if that fails.
[[nodiscard]] std::filesystem::path resolved(const std::filesystem::path& path);

[[nodiscard]] bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second);
/// Throws `InputError` if `path` is one of `inputs`, or the file that standard input reads.
void refuse_to_overwrite(std::vector<std::string> inputs, const std::string& path);

/// Throws `InputError` if it is plain already that `write_whole` would fail. Call it before a long search.
void require_writable(const std::string& path);

/// Writes a file whole, or throws `InputError` and leaves what was there. An old file keeps its permissions,
/// and a link stays a link. A stream is simply written to, and throws `Stopped` if the watch stops while its
/// reader keeps it waiting.
void write_whole(const std::string& path, std::string_view content, const Watch& watch);

}  // namespace heddle
