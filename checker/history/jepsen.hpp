#pragma once

#include <string_view>

#include "checker/history/history.hpp"
#include "checker/result/watch.hpp"

namespace heddle::history {

/// Maps of events, bare or in a vector or a list.
void read_edn(History& history, std::string_view text, const Watch& watch);

/// A `jepsen.log` or a `history.txt`. Lines that hold no event are skipped.
void read_log(History& history, std::string_view text, const Watch& watch);

}  // namespace heddle::history
