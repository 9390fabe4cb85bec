#pragma once

#include <string_view>

#include "checker/history/formats/events.hpp"
#include "checker/result/watch.hpp"

namespace heddle::history {

/// A `jepsen.log` or a `history.txt`. Counts and skips the lines that hold no event, and the checker's report
/// at the end. Refuses a line that looks like an event but is none.
[[nodiscard]] std::vector<Event> read_log(History& history, std::string_view text, const Watch& watch);

}  // namespace heddle::history
