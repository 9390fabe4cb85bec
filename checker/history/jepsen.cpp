#include "checker/history/jepsen.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checker/history/edn.hpp"
#include "checker/history/events.hpp"

namespace heddle::history {
namespace {

/// A keyword, a symbol or a string, as a bare word.
std::string_view word_of(const Datum& datum) {
  const std::string_view text = datum.text;
  return text.substr(text.starts_with(':') ? 1 : 0);
}

Event::Stage stage_of(std::string_view word, std::uint32_t line) {
  const std::optional<Event::Stage> stage = stage_named(word);
  if (!stage)
    refuse(line, fmt::format("the type of an event is invoke, ok, fail or info, not {}", quote(word)));
  return *stage;
}

void add_event(Datum map, std::uint32_t line, Symbols& symbols, std::vector<Event>& events) {
  if (map.kind != Datum::Kind::Map) {
    refuse(line, fmt::format("expected an event such as {{:process 0, :type :invoke, :f :read}}, not {}",
                             quote(spell(map))));
  }
  const auto find = [&](std::string_view key) {
    Datum* found = nullptr;
    for (std::size_t i = 0; i < map.items.size(); i += 2) {
      if (!map.items[i].is(key)) continue;
      if (found != nullptr) refuse(line, fmt::format("this event has {} twice", key));
      found = &map.items[i + 1];
    }
    return found;
  };
  const auto need = [&](std::string_view key) -> const Datum& {
    const Datum* const found = find(key);
    if (found == nullptr) refuse(line, fmt::format("this event has no {}", key));
    return *found;
  };
  const Datum& process = need(":process");
  if (word_of(process) == "nemesis") return;
  Event event{.line = line,
              .process = symbols.label(value_of(process, symbols)),
              .stage = stage_of(word_of(need(":type")), line),
              .function = std::string(word_of(need(":f")))};
  if (const Datum* const key = find(":key")) event.key = symbols.label(value_of(*key, symbols));
  if (const Datum* const result = find(":result");
      result != nullptr && (result->is("true") || result->is("false"))) {
    event.result = result->is("true");
  }
  if (Datum* const value = find(":value")) event.value = std::move(*value);
  events.push_back(std::move(event));
}

std::string_view take_word(std::string_view& rest) {
  constexpr std::string_view blanks = " \t";
  rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
  const std::string_view word = rest.substr(0, rest.find_first_of(blanks));
  rest.remove_prefix(word.size());
  return word;
}

bool is_process(std::string_view word) {
  return word == ":nemesis" ||
         (!word.empty() && word.find_first_not_of("0123456789") == std::string_view::npos);
}

/// Cuts off what the logger put before an event. An event begins the line, or follows the logger's name or a
/// dash. Other messages may look a little alike there, so only the loggers of events are held to the form.
std::optional<std::string_view> find_event(std::string_view line) {
  bool may_begin = true;
  bool strict = true;
  for (std::string_view word; !(word = take_word(line)).empty();) {
    if (may_begin && is_process(word)) {
      std::string_view rest = line;
      const std::string_view stage = take_word(rest);
      if (stage.starts_with(':') && (strict || stage_named(stage.substr(1)))) {
        return std::string_view(word.begin(), line.end());
      }
    }
    strict = word.starts_with("jepsen.util") || word.starts_with("jepsen.print") || (strict && word == "-");
    may_begin = word == "-" || word.starts_with("jepsen.");
  }
  return std::nullopt;
}

void add_logged_event(std::string_view text, std::uint32_t line, Symbols& symbols,
                      std::vector<Event>& events) {
  EdnParser parser(text, line);
  const Datum process = parser.form();
  if (process.is(":nemesis")) return;
  Event event{.line = line,
              .process = symbols.label(value_of(process, symbols)),
              .stage = stage_of(word_of(parser.form()), line),
              .function = std::string(word_of(parser.form()))};
  // After a failure, the rest of the line may be any text.
  if (event.stage == Event::Stage::Invoke || event.stage == Event::Stage::Ok) event.value = parser.form();
  events.push_back(std::move(event));
}

}  // namespace

void read_edn(History& history, std::string_view text, const Watch& watch) {
  std::vector<Event> events;
  EdnParser parser(text);
  const auto read_event = [&] {
    watch.poll();
    const std::uint32_t line = parser.line();
    add_event(parser.form(), line, history.symbols, events);
  };
  while (const std::optional<char> first = parser.peek()) {
    if (first != '[' && first != '(') {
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
  record_events(history, events);
}

void read_log(History& history, std::string_view text, const Watch& watch) {
  std::vector<Event> events;
  bool any = text.find_first_not_of(" \t\r\n") == std::string_view::npos;
  for (std::uint32_t line = 1; !text.empty(); ++line) {
    watch.poll();
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
    if (const auto event = find_event(text.substr(0, length))) {
      add_logged_event(*event, line, history.symbols, events);
      any = true;
    }
    text.remove_prefix(std::min(length + (text.substr(length).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  if (!any) refuse(1, "found no events: this is not JSON Lines, Jepsen EDN or a Jepsen log");
  record_events(history, events);
}

}  // namespace heddle::history
