#pragma once

#include "checker/history/formats/datum.hpp"

// The rules that turn what a file says of an operation into a part of a history, whatever the format.

namespace heddle::history {

/// The action that a word names in this type of history. Refuses any other word.
[[nodiscard]] Action action_named(Type type, std::string_view word, std::uint32_t line);

/// Its value is what it returns, and so is not known when it is called.
[[nodiscard]] constexpr bool returns_value(Action action) {
  return action == Action::Read || action == Action::ReadAll || action == Action::Remove ||
         action == Action::Drain;
}

/// The fields of an operation that depend on its type. A field that the file lacks is null.
struct Payload {
  const Datum* value = nullptr;
  const Datum* result = nullptr;
  bool holds_key = false;  ///< The value is `[key value]`.
  std::uint32_t line = 0;
};

/// Completes an operation that has its action and its times, and adds it. Refuses what makes no sense.
void record(History& history, Operation operation, Payload payload);
/// Adds an operation that is complete.
void record(History& history, const Operation& operation);

/// Replaces the drains that never returned by the removals that they might have made. Call it last.
void expand_pending_drains(History& history);

/// Makes the datum what each register, string or counter holds at first.
void set_initial(History& history, const Datum& datum);

}  // namespace heddle::history
