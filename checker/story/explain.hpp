#pragma once

#include "checker/result/result.hpp"
#include "checker/search/replay.hpp"
#include "checker/story/narrator.hpp"

namespace heddle {

/// Shortens a schedule that fails, replays it without reduction, and tells it. It is the replay that names
/// the violation. If it finds none, that is a fault in heddle, and this throws `std::logic_error`.
/// If a limit ends the work, the beginning of the story goes to `so_far`.
[[nodiscard]] Violation explain(Simulator& simulator, const Source& source, Schedule schedule,
                                Story* so_far = nullptr);

/// A counterexample whose schedule the narrator has played, without its story.
[[nodiscard]] Violation explain_here(Narrator& narrator, const Counterexample& counterexample);
/// Tells a counterexample just as it is.
[[nodiscard]] Violation tell(Simulator& simulator, const Source& source,
                             const Counterexample& counterexample);

/// What is said of a violation whose story a limit has cut short.
[[nodiscard]] Violation untold_violation(Kind kind, Place place, std::string subject);

/// "memory error", or "not linearizable".
[[nodiscard]] std::string subject_of(Kind kind);

/// A fault that the narrator has just played, or that an evaluation ends in. `events` hold the Notes before
/// it.
[[nodiscard]] Violation explain_fault(const Narrator& narrator, const Fault& fault, const std::string& who,
                                      const std::vector<Event>& events);

/// "invariant `apart`", or "final property" for one without a name.
[[nodiscard]] std::string title_of(const ir::Property& property);

}  // namespace heddle
