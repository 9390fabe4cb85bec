#include "checker/history/read.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checker/history/formats/edn.hpp"
#include "checker/history/formats/jepsen.hpp"
#include "checker/history/formats/json.hpp"
#include "checker/history/formats/json_lines.hpp"
#include "checker/history/formats/log.hpp"
#include "frontend/base/decode.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::history {
namespace {

constexpr std::string_view blanks = " \t\r\n";
/// All forms but JSON Lines are read whole.
constexpr std::size_t max_whole_bytes = std::size_t{1} << 30U;

/// Skips these characters, and invisible ones.
std::string_view past(std::string_view text, std::string_view skipped) {
  for (std::size_t length = 1; length > 0; text.remove_prefix(length)) {
    text.remove_prefix(std::min(text.find_first_not_of(skipped), text.size()));
    length = invisible_prefix(text);
  }
  return text;
}

Format guess_format(std::string_view text) {
  text = past(text, blanks);
  const std::string_view inner = past(text, " \t\r\n[(");
  if (inner.starts_with('{'))
    return past(inner.substr(1), blanks).starts_with('"') ? Format::JsonLines : Format::Edn;
  if (inner.empty()) return text.empty() ? Format::Log : Format::Edn;
  const std::string_view first = inner.substr(0, inner.find_first_of(" \t\r\n,{"));
  const std::string_view second = past(inner.substr(first.size()), " \t\r\n,");
  if (inner.find_first_of(";])") == 0 || inner.starts_with("#_")) return Format::Edn;
  if (first.size() > 1 && first.starts_with('#') && second.starts_with('{')) return Format::Edn;
  // A log's line may begin with a bracket too, but not with one around a process and a type.
  if (inner.size() == text.size() || first.find(']') != std::string_view::npos) return Format::Log;
  return second.starts_with(':') ? Format::Edn : second.starts_with('"') ? Format::JsonLines : Format::Log;
}

/// As opposed to lines that are arrays, each of which begins with a process.
bool is_one_array(std::string_view text) {
  text = past(text, blanks);
  return text.starts_with('[') && past(text.substr(1), blanks).find_first_of("{[]") == 0;
}

Datum parse_initial(const std::string& text, Format format) {
  if (format == Format::JsonLines && text != "nil") {
    try {
      Datum list = JsonParser().parse_line('[' + text + ']', 0);
      if (list.items.size() == 1) return std::move(list.items.front());
    } catch (const InputError&) {
      refuse(0, "this file is JSON, so the value must be too; a string needs double quotes");
    }
  }
  EdnParser parser(text == "null" ? std::string_view("nil") : text, 0);
  Datum datum = parser.form();
  if (parser.peek()) refuse(0, "expected one value");
  return datum;
}

void take_initial(History& history, const std::string& text, Format format) {
  try {
    set_initial(history, parse_initial(decode_text(text, "it"), format));
  } catch (const InputError& error) {
    refuse(0, fmt::format("--initial {}: {}", quote(text), error.what()));
  }
}

std::string read_whole(std::istream& input, std::string bytes, const Watch& watch) {
  for (bool more = true; more; watch.poll()) {
    more = read_block(input, bytes);
    if (bytes.size() > max_whole_bytes) {
      refuse(0, fmt::format("too long: the limit for this format is {} MiB", max_whole_bytes >> 20U));
    }
  }
  return decode_text(bytes, "the file");
}

}  // namespace

History read(std::istream& input, const ReadOptions& options, const Watch& watch, std::size_t size) {
  std::string bytes;
  while (read_block(input, bytes) && past(bytes, blanks).empty() && bytes.size() < max_line_bytes)
    watch.poll();
  watch.poll();
  const std::size_t first = bytes.size() - past(bytes, blanks).size();
  const std::string beginning = decode_text(std::string_view(bytes).substr(0, first + 1024), "the file");
  const Format format = options.format.value_or(guess_format(beginning));
  History history{.type = options.type};
  if (options.initial) take_initial(history, *options.initial, format);
  if (format != Format::JsonLines) {
    const std::vector<Event> events = (format == Format::Edn ? read_edn : read_log)(
        history, read_whole(input, std::move(bytes), watch), watch);
    record_events(history, events, options.keyed);
  } else if (is_one_array(beginning)) {
    read_json_array(history, read_whole(input, std::move(bytes), watch), options.keyed, watch);
  } else {
    // Growing by copies would cost time and, for a moment, twice the memory. Later lines are seldom shorter.
    const auto lines = static_cast<std::size_t>(std::ranges::count(bytes, '{'));
    history.operations.reserve(size / std::max<std::size_t>(bytes.size() / (lines + 1), 40));
    read_json_lines(history, std::move(bytes), input, options.keyed, watch);
  }
  expand_pending_drains(history);
  return history;
}

}  // namespace heddle::history
