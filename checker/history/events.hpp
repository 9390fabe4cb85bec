#pragma once

#include <optional>
#include <span>

#include "checker/history/datum.hpp"

namespace heddle::history {

/// What a client of Jepsen logs: the call of an operation, or how it ended.
struct Event {
  enum class Stage : std::uint8_t { Invoke, Ok, Fail, Info };

  std::uint32_t line = 0;
  std::uint32_t process = 0;  ///< A label of `Symbols`, as is `key`.
  std::uint32_t key = 0;
  Stage stage = Stage::Invoke;
  std::optional<bool> result;
  std::string function;  ///< Without the colon.
  Datum value{.text = "nil"};
};

[[nodiscard]] std::optional<Event::Stage> stage_named(std::string_view word);

/// Pairs events into operations. Their order is the order of time.
void record_events(History& history, std::span<const Event> events);

}  // namespace heddle::history
