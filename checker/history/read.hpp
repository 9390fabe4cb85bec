#pragma once

#include <istream>
#include <optional>

#include "checker/history/history.hpp"
#include "checker/result/watch.hpp"

namespace heddle::history {

enum class Format : std::uint8_t { JsonLines, Edn, Log };
inline constexpr std::array<std::string_view, 3> format_names{"jsonl", "edn", "log"};

/// Reads to the end of the input. With no format, the first characters choose one. `bytes` is the length of
/// the input, if that is known. Throws `InputError` with a line, or as the watch does.
[[nodiscard]] History read(std::istream& input, Type type, std::optional<Format> format, const Watch& watch,
                           std::size_t bytes = 0);

}  // namespace heddle::history
