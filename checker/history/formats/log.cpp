#include "checker/history/formats/log.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "checker/history/formats/edn.hpp"
#include "frontend/base/text.hpp"

namespace heddle::history {
namespace {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Outside strings, drops colour codes and makes plain spaces of unusual ones.
std::string visible_text(std::string_view line) {
  std::string text;
  text.reserve(line.size());
  bool quoted = false;
  for (std::size_t at = 0; at < line.size();) {
    if (const std::size_t length = quoted ? 0 : invisible_prefix(line.substr(at)); length > 0) {
      if (line[at] != '\x1B') text += ' ';
      at += length;
      continue;
    }
    if (quoted && line[at] == '\\' && at + 1 < line.size()) {
      text += line[at++];
    } else if (line[at] == '"') {
      quoted = !quoted;
    }
    text += line[at++];
  }
  return text;
}

void split_words(std::string_view text, std::vector<std::string_view>& words) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  words.clear();
  for (const auto* at = text.begin(); (at = std::find_if_not(at, text.end(), is_space)) != text.end();) {
    const auto* const end = std::find_if(at, text.end(), is_space);
    words.emplace_back(at, end);
    at = end;
  }
}

bool is_natural(std::string_view word) { return !word.empty() && std::ranges::all_of(word, is_digit); }
std::string_view without_colon(std::string_view word) { return word.substr(word.starts_with(':') ? 1 : 0); }
bool is_stage(std::string_view word) { return word.starts_with(':') && stage_named(word.substr(1)); }

bool resembles_stage(std::string_view word) {
  return std::ranges::any_of(
      stage_names, [&](std::string_view stage) { return equal_but_for_case(without_colon(word), stage); });
}

/// From such a line on, the checker speaks, and it may repeat events.
bool begins_report(std::string_view line) {
  if (contains(line, "Linearizable prefix")) return true;
  return contains(line, "jepsen.core") &&
         (contains(line, "Run complete") || contains(line, "Analyzing") || contains(line, "Analysis"));
}

class LogReader {
 public:
  explicit LogReader(History& history) : history_(history) {}

  void read(std::string_view raw, std::uint32_t line) {
    line_ = line;
    text_ = visible_text(raw);
    split_words(text_, words_);
    if (words_.empty()) return;
    const std::optional<Start> start = find_start();
    if (report_line_ != 0) {
      if (start && start->by_event_logger && is_natural(word(start->word))) {
        refuse(line,
               fmt::format("an event follows the end of the run on line {}; put each run in its own file",
                           report_line_));
      }
    } else if (start) {
      events_.push_back(event_at(start->word));
      note_prefix(start->word > 0);
      return;
    } else if (begins_report(text_)) {
      report_line_ = line;
    } else if (resembles_event()) {
      refuse_line();
    }
    ++history_.tally.skipped_lines;
  }

  std::vector<Event> events() && {
    if (unsure_line_ != 0) {
      refuse(unsure_line_,
             "from here on, events lack the logger's prefix, so they may be a report that repeats the run; "
             "if so, delete them");
    }
    return std::move(events_);
  }

 private:
  struct Start {
    std::size_t word;
    bool by_event_logger;
  };

  [[nodiscard]] std::string_view word(std::size_t i) const { return i < words_.size() ? words_[i] : ""; }

  void note_prefix(bool has_prefix) {
    if (has_prefix) {
      has_logger_ = true;
      skipped_by_last_prefix_ = history_.tally.skipped_lines;
      unsure_line_ = 0;
    } else if (has_logger_ && unsure_line_ == 0 && events_.back().stage == Event::Stage::Invoke &&
               events_.back().of_client && history_.tally.skipped_lines > skipped_by_last_prefix_) {
      unsure_line_ = line_;
    }
  }

  [[noreturn]] void refuse_line() const {
    refuse(line_,
           "this line looks like an event, but is not one such as `3 :ok :read 1`; mend it or delete it");
  }

  /// Visits each word that begins the line, or follows a logger's name or a dash, until `accept` holds.
  template <class Accept>
  std::optional<Start> find_after_prefix(Accept accept) const {
    bool may_begin = true;
    bool by_event_logger = false;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if (may_begin && accept(i, by_event_logger)) return Start{i, by_event_logger};
      const std::string_view current = words_[i];
      by_event_logger = current.starts_with("jepsen.util") || current.starts_with("jepsen.print") ||
                        (by_event_logger && current == "-");
      may_begin = current == "-" || current.starts_with("jepsen.");
    }
    return std::nullopt;
  }

  /// Other messages may look a little like events, so only the loggers of events are held to the form.
  [[nodiscard]] std::optional<Start> find_start() const {
    return find_after_prefix([&](std::size_t i, bool by_event_logger) {
      if (word(i).starts_with('{') || word(i).starts_with("#jepsen")) {
        return by_event_logger && contains(text_, ":process ") && contains(text_, ":type ");
      }
      if (is_natural(word(i))) {
        return is_stage(word(i + 1)) || ((i == 0 || by_event_logger) && word(i + 1).starts_with(':'));
      }
      const bool is_named = word(i) == "nemesis" || (word(i).starts_with(':') && word(i) != ":type");
      return is_named && is_stage(word(i + 1)) && word(i + 2).starts_with(':') && word(i + 2) != ":f";
    });
  }

  [[nodiscard]] bool names_operation(std::string_view text) const {
    return std::ranges::any_of(spellings(history_.type), [&](const Spelling& spelling) {
      return equal_but_for_case(without_colon(text), spelling.word);
    });
  }

  /// Whether a type and an operation stand side by side anywhere from this word on.
  [[nodiscard]] bool has_trace_of_event(std::size_t first) const {
    for (std::size_t i = first; i + 1 < words_.size(); ++i) {
      const std::size_t colon = word(i).rfind(':');
      if (colon == std::string_view::npos || !is_stage(word(i).substr(colon))) continue;
      if (word(i + 1).starts_with(':') && names_operation(word(i + 1))) return true;
    }
    return false;
  }

  [[nodiscard]] bool resembles_event() const {
    // Among a logger's lines, a map of its own belongs to the message about some exception.
    if (!has_logger_ && !events_.empty() && contains(text_, ":process ") && contains(text_, ":type :") &&
        word(0).starts_with('{')) {
      return true;
    }
    const auto has_most_parts = [&](std::size_t i, bool by_event_logger) {
      const bool has_process = is_natural(word(i));
      const bool has_stage = resembles_stage(word(i + 1));
      const bool has_function = names_operation(word(i + 2));
      if (has_process && word(i + 1).starts_with(':') && names_operation(word(i + 1))) return true;
      if (i > 0 && !by_event_logger) return has_process && has_stage && has_function;
      const bool has_keyword = word(i + 2).starts_with(':');
      if (has_process && has_stage) return by_event_logger || has_function || has_keyword;
      return (has_process || has_stage) && has_function && has_keyword;
    };
    return find_after_prefix(has_most_parts) || has_trace_of_event(0);
  }

  Event event_at(std::size_t first) {
    EdnParser parser(std::string_view(text_).substr(words_[first].data() - text_.data()), line_);
    Datum head = parser.form();
    if (head.is_collection()) return event_of(std::move(head), line_, history_.symbols);
    Datum fields{.kind = Datum::Kind::Sequence};
    fields.items.reserve(4);
    fields.items.push_back(std::move(head));
    while (fields.items.size() < 3) {
      if (!parser.peek()) refuse_line();
      fields.items.push_back(parser.form());
    }
    // After a failure, and for the nemesis, the rest of the line may be any text.
    const Datum& stage = fields.items[1];
    if (is_natural(words_[first]) && (stage.is(":invoke") || stage.is(":ok")) && parser.peek()) {
      fields.items.push_back(parser.form());
      require_end_of_value(parser.rest());
    }
    if (has_trace_of_event(first + 3) && stage.is(":ok")) refuse_line();
    return event_of(std::move(fields), line_, history_.symbols);
  }

  /// An error may follow in a column of its own. Text that follows at once would be a part of the value.
  void require_end_of_value(std::string_view rest) const {
    if (rest.find_first_not_of(" \t,") == std::string_view::npos) return;
    if (rest.starts_with('\t') || rest.starts_with("  ") || rest.starts_with(" :") || rest.starts_with(" ;"))
      return;
    refuse(line_,
           fmt::format("the value of this event is followed by {}; a value is one form of EDN", quote(rest)));
  }

  History& history_;
  std::vector<Event> events_;
  bool has_logger_ = false;
  std::size_t skipped_by_last_prefix_ = 0;
  std::uint32_t unsure_line_ = 0;  ///< The first bare call after the logger's last event and some other text.
  std::uint32_t report_line_ = 0;

  std::uint32_t line_ = 0;
  std::string text_;
  std::vector<std::string_view> words_;
};

}  // namespace

std::vector<Event> read_log(History& history, std::string_view text, const Watch& watch) {
  LogReader reader(history);
  for (std::uint32_t line = 1; !text.empty(); ++line) {
    watch.poll();
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
    reader.read(text.substr(0, length), line);
    text.remove_prefix(std::min(length + (text.substr(length).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  std::vector<Event> events = std::move(reader).events();
  if (events.empty() && history.tally.skipped_lines > 0) {
    refuse(1, "found no events: this is not JSON, Jepsen EDN or a Jepsen log");
  }
  return events;
}

}  // namespace heddle::history
