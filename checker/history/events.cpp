#include "checker/history/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace heddle::history {
namespace {

using enum Event::Stage;

/// Jepsen's `independent` wraps every value as `[key value]`. A register might hold pairs, though, so the
/// sign is a read that is called with `[key nil]`, or a cas with `[key [old new]]`.
bool has_keys_in_values(Type type, std::span<const Event> events) {
  if (type != Type::CasRegister && type != Type::Kv) return false;
  bool sign = false;
  for (const Event& event : events) {
    if (event.stage != Invoke) continue;
    if (!event.value.is_pair() || event.key != 0) return false;
    const std::vector<Datum>& pair = event.value.items;
    if (event.function == "cas")
      sign = sign || (pair[1].is_pair() && !pair[0].is_pair() && !pair[0].is("nil"));
    if (event.function == "read" || event.function == "get") sign = sign || pair[1].is("nil");
  }
  return sign;
}

class Recorder {
 public:
  Recorder(History& history, std::span<const Event> events)
      : history_(history), events_(events), keyed_(has_keys_in_values(history.type, events)) {}

  void run() {
    const std::vector<Index> ends = find_ends();
    for (Index i = 0; i < events_.size(); ++i) {
      if (events_[i].stage != Invoke) continue;
      const Action action = action_named(history_.type, events_[i].function, events_[i].line);
      const Event::Stage end = ends[i] == none ? Info : events_[ends[i]].stage;
      if (end != Fail) record(history_, operation(action, i, end == Ok ? ends[i] : none));
    }
  }

 private:
  /// For each call, the next event of its process.
  [[nodiscard]] std::vector<Index> find_ends() const {
    std::vector<Index> ends(events_.size(), none);
    std::unordered_map<std::uint32_t, Index> open;
    for (Index i = 0; i < events_.size(); ++i) {
      const Event& event = events_[i];
      const auto fault = [&](const std::string& what) {
        refuse(event.line,
               fmt::format("process {} {}", quote(history_.symbols.label_text(event.process)), what));
      };
      Index& call = open.try_emplace(event.process, none).first->second;
      if (event.stage == Invoke) {
        if (call != none)
          fault(fmt::format("invokes again, but its call on line {} is open", events_[call].line));
        call = i;
        continue;
      }
      if (call == none) fault("ends an operation that it has not invoked");
      if (events_[call].function != event.function) {
        fault(fmt::format("ends a {}, but invoked a {} on line {}", quote(event.function),
                          quote(events_[call].function), events_[call].line));
      }
      ends[std::exchange(call, none)] = i;
    }
    return ends;
  }

  [[nodiscard]] const Datum& payload(const Event& event) const {
    if (!keyed_) return event.value;
    if (!event.value.is_pair())
      refuse(event.line, "expected a value of the form [key value], as the others are");
    return event.value.items[1];
  }

  Operation operation(Action action, Index call, Index ret) {
    const Event& invoke = events_[call];
    Symbols& symbols = history_.symbols;
    Operation result{.call = call,
                     .ret = ret == none ? never : ret,
                     .key = keyed_ ? symbols.label(value_of(invoke.value.items[0], symbols)) : invoke.key,
                     .process = invoke.process,
                     .line = invoke.line,
                     .action = action};
    const Datum& argument = payload(invoke);
    if (action == Action::Read || action == Action::Remove) {
      if (ret != none) result.value = value_of(payload(events_[ret]), symbols);
    } else if (action == Action::Cas) {
      if (!argument.is_pair()) refuse(invoke.line, "the value of a cas must be [old new]");
      result.expected = value_of(argument.items[0], symbols);
      result.value = value_of(argument.items[1], symbols);
    } else {
      result.value = value_of(argument, symbols);
    }
    if (ret != none && (action == Action::Cas || history_.type == Type::Set)) {
      if (action != Action::Cas && !events_[ret].result) {
        refuse(events_[ret].line, "an operation of a set needs `:result true` or `:result false`");
      }
      result.result = events_[ret].result.value_or(true);
    }
    return result;
  }

  History& history_;
  std::span<const Event> events_;
  bool keyed_;
};

}  // namespace

std::optional<Event::Stage> stage_named(std::string_view word) {
  constexpr std::array<std::string_view, 4> words{"invoke", "ok", "fail", "info"};
  const auto* const found = std::ranges::find(words, word);
  return found == words.end() ? std::nullopt
                              : std::optional(static_cast<Event::Stage>(found - words.begin()));
}

void record_events(History& history, std::span<const Event> events) { Recorder(history, events).run(); }

}  // namespace heddle::history
