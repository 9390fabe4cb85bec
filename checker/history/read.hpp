#pragma once

#include <istream>
#include <optional>

#include "checker/history/formats/record.hpp"
#include "checker/history/history.hpp"
#include "checker/result/watch.hpp"

namespace heddle::history {

/// `JsonLines` also covers a file that is one array of JSON.
enum class Format : std::uint8_t { JsonLines, Edn, Log };
inline constexpr std::array<std::string_view, 3> format_names{"jsonl", "edn", "log"};

struct ReadOptions {
  Type type = Type::Pool;
  std::optional<Format> format;  ///< With none, the first characters choose one.
  Keyed keyed = Keyed::Auto;
  std::optional<std::string> initial;  ///< Written as the file writes its values.
};

/// Reads to the end of the input. `size` is its length, if that is known. Throws `InputError` with a line, or
/// as the watch does.
[[nodiscard]] History read(std::istream& input, const ReadOptions& options, const Watch& watch,
                           std::size_t size = 0);

}  // namespace heddle::history
