#pragma once

#include "checker/history/history.hpp"

namespace heddle::history {

/// Reads the lines that nearly all of a long history of a container, a set or a register consists of, several
/// times as fast as a general parser: the usual fields in any order, with natural numbers, null or a boolean,
/// and blanks as JSON writers put them. It declines everything else, errors included.
class PlainLines {
 public:
  static constexpr std::size_t padding = 16;

  explicit PlainLines(Type type);

  /// Fills in a fresh operation, and gives where the next line begins; or gives null. The text must be
  /// followed by `padding` blanks.
  [[nodiscard]] const char* read(const char* at, Operation& operation, Symbols& symbols) const;

 private:
  [[nodiscard]] bool read_action(const char*& at, Action& action) const;

  std::span<const Spelling> spellings_;
};

}  // namespace heddle::history
