#pragma once

#include <array>
#include <optional>
#include <span>

#include "checker/history/formats/record.hpp"

namespace heddle::history {

/// What a process of Jepsen logs: the call of an operation, or how it ended.
struct Event {
  enum class Stage : std::uint8_t { Invoke, Ok, Fail, Info };

  std::uint32_t line = 0;
  std::uint32_t process = 0;  ///< A label of `Symbols`, as is `key`.
  std::optional<std::uint32_t> key;
  Stage stage = Stage::Invoke;
  bool of_client = true;
  std::int64_t index = -1;  ///< Negative if it has none.
  std::string function;     ///< Without the colon.
  std::optional<Datum> value;
  std::vector<Datum> result;  ///< At most one. Few events have it, so it takes little room.
};

inline constexpr std::array<std::string_view, 4> stage_names{"invoke", "ok", "fail", "info"};
[[nodiscard]] std::optional<Event::Stage> stage_named(std::string_view word);

/// From a map, perhaps with a tag, or from `[process type f value]`. Only an integer is a client.
[[nodiscard]] Event event_of(Datum datum, std::uint32_t line, Symbols& symbols);

/// Pairs events into operations. Their order is the order of time.
void record_events(History& history, std::span<const Event> events, Keyed keyed);

}  // namespace heddle::history
