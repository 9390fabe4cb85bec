#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "checker/platform/spill_file.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// Roots in order of discovery: the queue of a breadth-first search, and afterwards its way back.
/// All but the newest lie in a nameless temporary file, whose errors throw `std::system_error`.
class RootLog {
 public:
  void append(std::span<const Root> roots);
  /// Writes the newest to the file, if they are many. Others may `read` meanwhile.
  void spill();
  /// Copies the roots from position `first` on into `out`, which they must fill.
  void read(std::size_t first, std::span<Root> out) const;
  [[nodiscard]] std::size_t size() const { return spilled_ + newest_.size(); }

 private:
  std::unique_ptr<SpillFile> file_;
  std::size_t spilled_ = 0;
  std::vector<Root> newest_;
  bool is_written_ = false;  ///< The file has `newest_` too.
};

}  // namespace heddle
