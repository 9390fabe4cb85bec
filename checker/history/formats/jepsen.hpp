#pragma once

#include <string_view>

#include "checker/history/formats/events.hpp"
#include "checker/result/watch.hpp"

namespace heddle::history {

/// Events as maps or vectors, bare or in a vector or a list.
[[nodiscard]] std::vector<Event> read_edn(History& history, std::string_view text, const Watch& watch);

}  // namespace heddle::history
