#include "checker/history/formats/events.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "checker/history/formats/keys.hpp"
#include "checker/history/formats/nemesis.hpp"

namespace heddle::history {
namespace {

using enum Event::Stage;

/// For each call of a client, the next event of its process.
std::vector<Index> find_ends(std::span<const Event> events, const Symbols& symbols) {
  std::vector<Index> ends(events.size(), none);
  std::unordered_map<std::uint32_t, Index> open;
  for (Index i = 0; i < events.size(); ++i) {
    const Event& event = events[i];
    if (!event.of_client) continue;
    const auto fail = [&](const std::string& what) {
      refuse(event.line, fmt::format("process {} {}", quote(symbols.label_text(event.process)), what));
    };
    Index& call = open.try_emplace(event.process, none).first->second;
    if (event.stage == Invoke) {
      if (call != none)
        fail(fmt::format("invokes again, but its call on line {} is open", events[call].line));
      call = i;
      continue;
    }
    if (call == none) fail("ends an operation that it has not invoked");
    const Event& invoke = events[call];
    if (invoke.function != event.function) {
      fail(fmt::format("ends a {}, but invoked a {} on line {}", quote(event.function),
                       quote(invoke.function), invoke.line));
    }
    if (invoke.key && event.key && invoke.key != event.key) {
      fail(fmt::format("ends an operation that it invoked with another key on line {}", invoke.line));
    }
    if (event.stage == Fail && !event.result.empty() && event.result.front().is("true")) {
      fail("fails, which contradicts the `result` true");
    }
    ends[std::exchange(call, none)] = i;
  }
  return ends;
}

/// Leaving out a client, or taking events in the wrong order, could change the verdict.
void require_clients_in_order(const History& history, std::span<const Event> events) {
  const Event* indexed = nullptr;
  for (const Event& event : events) {
    if (event.index >= 0) {
      if (indexed != nullptr && event.index < indexed->index)
        refuse(event.line,
               fmt::format("events must come in the order of time, but the :index on line {} is greater",
                           indexed->line));
      indexed = &event;
    }
    if (event.of_client || std::ranges::count(spellings(history.type), event.function, &Spelling::word) == 0)
      continue;
    if (const std::string process = history.symbols.label_text(event.process);
        process.find("nemesis") == std::string::npos)
      refuse(event.line, fmt::format("process {} does a {}, but a client's process must be an integer",
                                     quote(process), quote(event.function)));
  }
}

/// The calls that may have taken effect. A pending read shows nothing, but still counts as an operation.
std::vector<Exchange> find_exchanges(History& history, std::span<const Event> events) {
  const std::vector<Index> ends = find_ends(events, history.symbols);
  std::vector<Exchange> exchanges;
  for (Index i = 0; i < events.size(); ++i) {
    if (!events[i].of_client) ++history.tally.other_events;
    if (!events[i].of_client || events[i].stage != Invoke) continue;
    const Action action = action_named(history.type, events[i].function, events[i].line);
    const Event::Stage end = ends[i] == none ? Info : events[ends[i]].stage;
    if (end == Fail) {
      ++history.tally.failed;
    } else {
      exchanges.push_back({action, &events[i], end == Ok ? &events[ends[i]] : nullptr});
    }
  }
  return exchanges;
}

const Datum& without_key(const Exchange& exchange, const Datum& value) {
  return exchange.holds_key && value.is_pair() ? value.items.back() : value;
}

/// A string cannot be compared with a list, though a list is what a test of appends to lists reads back.
void require_strings(std::span<const Exchange> exchanges) {
  if (std::ranges::count(exchanges, Action::Append, &Exchange::action) == 0) return;
  for (const Exchange& exchange : exchanges) {
    const Event& event = exchange.source();
    if (!event.value || (exchange.ok == nullptr && returns_value(exchange.action))) continue;
    const Datum& value = without_key(exchange, *event.value);
    if (!value.is_collection()) continue;
    refuse(event.line, fmt::format("a kv appends to strings, but this value is {}", quote(spell(value))));
  }
}

/// The `:ok` must be about the key of its `:invoke`. That of an addition might hold the amount or the new
/// total.
void require_one_operation(const Exchange& exchange, Symbols& symbols) {
  const Event& invoke = *exchange.invoke;
  if (exchange.ok == nullptr || !invoke.value || !exchange.ok->value) return;
  const std::uint32_t line = exchange.ok->line;
  const Datum& asked = *invoke.value;
  const Datum& done = *exchange.ok->value;
  if (exchange.holds_key && asked.is_pair() && done.is_pair() && !asked.items.front().is("nil") &&
      value_of(asked.items.front(), symbols, invoke.line) != value_of(done.items.front(), symbols, line))
    refuse(line,
           fmt::format("this ends an operation that was invoked with another key on line {}", invoke.line));
  const Datum& amount = without_key(exchange, asked);
  if (exchange.action == Action::Increase && !amount.is("nil") &&
      spell(amount) != spell(without_key(exchange, done)))
    refuse(line, fmt::format("this adds {}, but was invoked with {} on line {}", quote(spell(done)),
                             quote(spell(asked)), invoke.line));
}

Event::Stage stage_of(const Datum& type, std::uint32_t line) {
  const std::optional<Event::Stage> stage = stage_named(type.word());
  if (stage) return *stage;
  refuse(line, fmt::format("the type of an event is invoke, ok, fail or info, not {}",
                           quote(type.word().empty() ? spell(type) : type.word())));
}

}  // namespace

std::optional<Event::Stage> stage_named(std::string_view word) {
  const auto* const found = std::ranges::find(stage_names, word);
  return found == stage_names.end() ? std::nullopt
                                    : std::optional(static_cast<Event::Stage>(found - stage_names.begin()));
}

Event event_of(Datum datum, std::uint32_t line, Symbols& symbols) {
  if (datum.kind == Datum::Kind::Tagged) return event_of(std::move(datum.items.front()), line, symbols);
  constexpr std::array<std::string_view, 7> names{"process", "type", "f", "value", "key", "result", "index"};
  std::array<Datum*, names.size()> fields{};
  if (datum.kind == Datum::Kind::Map) {
    find_fields(datum, names, fields, line);
  } else if (datum.kind == Datum::Kind::Sequence && datum.items.size() >= 3 && datum.items.size() <= 5) {
    // A fifth item is the error.
    for (std::size_t i = 0; i < std::min<std::size_t>(datum.items.size(), 4); ++i)
      fields.at(i) = &datum.items[i];
  } else {
    refuse(line, fmt::format("expected an event such as {{:process 0, :type :invoke, :f :read}} or "
                             "[0 :invoke :read nil], not {}",
                             quote(spell(datum))));
  }
  const auto [process, type, function, value, key, result, index] = fields;
  if (process == nullptr) refuse(line, "this event has no :process");
  Event event{.line = line,
              .process = label_of(*process, symbols),
              .of_client = process->kind == Datum::Kind::Integer};
  if (index != nullptr && index->kind == Datum::Kind::Integer) event.index = index->integer;
  if (function != nullptr) event.function = function->word();
  // A misplaced item must not turn a client's event into one that is ignored.
  if (type != nullptr && (event.of_client || datum.kind != Datum::Kind::Map))
    event.stage = stage_of(*type, line);
  if (!event.of_client) return event;
  if (type == nullptr) refuse(line, "this event has no :type");
  if (function == nullptr) refuse(line, "this event has no :f");
  if (key != nullptr) event.key = symbols.label(value_of(*key, symbols, line));
  if (value != nullptr) event.value = std::move(*value);
  if (result != nullptr) event.result.push_back(std::move(*result));
  return event;
}

void record_events(History& history, std::span<const Event> events, Keyed keyed) {
  require_clients_in_order(history, events);
  history.tally.events = events.size();
  history.disturbances = find_disturbances(events, history.symbols);
  std::vector<Exchange> exchanges = find_exchanges(history, events);
  history.pairs_only =
      !find_keys(history.type, exchanges, keyed) && keyed == Keyed::Auto && has_only_pairs(exchanges);
  if (history.type == Type::Kv) require_strings(exchanges);
  for (const Exchange& exchange : exchanges) {
    require_one_operation(exchange, history.symbols);
    const Event& invoke = *exchange.invoke;
    const Event* const ok = exchange.ok;
    const Event& source = exchange.source();
    record(history,
           {.call = &invoke - events.data(),
            .ret = ok == nullptr ? never : ok - events.data(),
            .key = invoke.key.value_or(ok == nullptr ? 0 : ok->key.value_or(0)),
            .process = invoke.process,
            .line = invoke.line,
            .action = exchange.action},
           {.value = source.value ? &*source.value : nullptr,
            .result = ok == nullptr || ok->result.empty() ? nullptr : &ok->result.front(),
            .holds_key = exchange.holds_key,
            .line = source.line});
  }
}

}  // namespace heddle::history
