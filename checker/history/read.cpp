#include "checker/history/read.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checker/history/datum.hpp"
#include "checker/history/jepsen.hpp"
#include "checker/history/json_lines.hpp"

namespace heddle::history {
namespace {

constexpr std::string_view blanks = " \t\r\n";
/// Jepsen's formats are read whole.
constexpr std::size_t max_jepsen_bytes = std::size_t{1} << 30U;

std::string_view past(std::string_view text, std::string_view skipped) {
  return text.substr(std::min(text.find_first_not_of(skipped), text.size()));
}

Format guess_format(std::string_view text) {
  text = past(text, blanks);
  // A log's line may begin with a bracket too, but not with one around a map.
  const std::string_view inner = past(text, " \t\r\n[(");
  if (inner.starts_with('{'))
    return past(inner.substr(1), blanks).starts_with('"') ? Format::JsonLines : Format::Edn;
  const bool is_edn = inner.find_first_of(";])") == 0 || inner.starts_with("#_") ||
                      inner.starts_with("#jepsen") || inner.starts_with("#knossos") ||
                      (inner.empty() && !text.empty());
  return is_edn ? Format::Edn : Format::Log;
}

}  // namespace

History read(std::istream& input, Type type, std::optional<Format> format, const Watch& watch,
             std::size_t bytes) {
  std::string text;
  while (read_block(input, text) && past(text, blanks).empty() && text.size() < max_line_bytes) watch.poll();
  if (text.substr(0, 256).find('\0') != std::string::npos) {
    refuse(
        1,
        "this is not UTF-8 text; if it is in UTF-16, save it as UTF-8, and if it is compressed, unpack it");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  History history{.type = type};
  const Format chosen = format.value_or(guess_format(text));
  if (chosen == Format::JsonLines) {
    // Growing by copies would cost time and, for a moment, twice the memory. Later lines are seldom shorter.
    const auto lines = static_cast<std::size_t>(std::ranges::count(text, '{'));
    history.operations.reserve(bytes / std::max<std::size_t>(text.size() / (lines + 1), 40));
    read_json_lines(history, std::move(text), input, watch);
    return history;
  }
  while (read_block(input, text)) {
    watch.poll();
    if (text.size() > max_jepsen_bytes) {
      refuse(0, fmt::format("too long: the limit for this format is {} MiB", max_jepsen_bytes >> 20U));
    }
  }
  (chosen == Format::Edn ? read_edn : read_log)(history, text, watch);
  return history;
}

}  // namespace heddle::history
