#pragma once

#include <istream>

#include "checker/history/formats/record.hpp"
#include "checker/history/history.hpp"
#include "checker/result/watch.hpp"

namespace heddle::history {

/// Reads to the end of the input. `size` is its length, if that is known. Throws `InputError` with a line, or
/// as the watch does.
[[nodiscard]] History read(std::istream& input, const ReadOptions& options, const Watch& watch,
                           std::size_t size = 0);

}  // namespace heddle::history
