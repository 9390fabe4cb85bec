#include "checker/history/formats/jepsen.hpp"

#include <fmt/core.h>

#include "checker/history/formats/edn.hpp"

namespace heddle::history {
namespace {

/// The parser is at a bracket. An event that is a vector begins with its process, which is no collection.
bool opens_list_of_events(EdnParser parser) {
  parser.advance();
  return std::string_view("{[(#)]").find(parser.peek().value_or(']')) != std::string_view::npos;
}

}  // namespace

std::vector<Event> read_edn(History& history, std::string_view text, const Watch& watch) {
  std::vector<Event> events;
  EdnParser parser(text);
  const auto read_event = [&] {
    watch.poll();
    const std::uint32_t line = parser.line();
    events.push_back(event_of(parser.form(), line, history.symbols));
  };
  while (const std::optional<char> first = parser.peek()) {
    if ((first != '[' && first != '(') || !opens_list_of_events(parser)) {
      read_event();
      continue;
    }
    const std::uint32_t opened = parser.line();
    const char close = first == '[' ? ']' : ')';
    for (parser.advance(); parser.peek() != close; read_event()) {
      if (!parser.peek())
        refuse(opened, fmt::format("this `{}` is not closed: is the file cut short?", *first));
    }
    parser.advance();
  }
  return events;
}

}  // namespace heddle::history
