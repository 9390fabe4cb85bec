#pragma once

#include <istream>
#include <string>

#include "checker/history/formats/record.hpp"
#include "checker/result/watch.hpp"

namespace heddle::history {

inline constexpr std::size_t max_line_bytes = std::size_t{16} << 20U;

/// Appends the next block of the input to `bytes`, and says whether there was any.
bool read_block(std::istream& input, std::string& bytes);

/// One operation or one event a line. `bytes` is what has been taken from the input so far. Only a block is
/// held at a time.
void read_json_lines(History& history, std::string bytes, std::istream& input, Keyed keyed,
                     const Watch& watch);

/// The same operations or events in one array.
void read_json_array(History& history, std::string text, Keyed keyed, const Watch& watch);

}  // namespace heddle::history
