#pragma once

#include <istream>
#include <string>

#include "checker/history/history.hpp"
#include "checker/result/watch.hpp"

namespace heddle::history {

inline constexpr std::size_t max_line_bytes = std::size_t{16} << 20U;

/// Appends the next block of the input to `text`, and says whether there was any.
bool read_block(std::istream& input, std::string& text);

/// One operation a line. `text` is what has been taken from the input so far. Only a block is held at a time.
void read_json_lines(History& history, std::string text, std::istream& input, const Watch& watch);

}  // namespace heddle::history
