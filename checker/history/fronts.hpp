#pragma once

#include "checker/history/history.hpp"
#include "checker/store/interner.hpp"

namespace heddle::history {

/// Numbers the sets of operations that an order can begin with. Such a set is told by its *front*: the
/// operations that could come next, and the first of those that cannot yet.
class Fronts {
 public:
  /// The order is of the `chosen` operations, which are sorted by call.
  Fronts(Operations operations, Indices chosen);

  [[nodiscard]] Word start();
  [[nodiscard]] Word after(Word front, Index placed);

  /// The operations that could come next, in the order of their calls.
  [[nodiscard]] Words next(Word front) const;
  /// The same, from the first to return to the last.
  void by_return(Word front, std::vector<Index>& result) const;
  /// The first of them to return, or `none`.
  [[nodiscard]] Index urgent(Word front) const;
  /// The first operation that cannot come next because of its call, or `none`.
  [[nodiscard]] Index first_beyond(Word front) const;

 private:
  Word extend(Index later);

  Operations operations_;
  Indices chosen_;  ///< Of a drain, only the first removal.
  VectorSet fronts_;
  std::vector<Word> scratch_;
};

}  // namespace heddle::history
