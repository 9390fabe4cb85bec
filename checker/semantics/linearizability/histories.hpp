#pragma once

#include <cstdint>
#include <span>

#include "checker/store/interner.hpp"
#include "frontend/ir/program.hpp"

namespace heddle::linearizability {

/// What the future of an execution depends on, of all its calls and returns: the operations that are
/// pending, and the *explanations* of the past. An explanation is a content of the specification, and the
/// results of the pending operations that have taken effect on the way to it.
///
///     | P | P tokens, ascending | P calls | explanations, sorted: content, P results or 0 for "not yet" |
///
/// Calls, contents and results are ids in `Histories`.
class History {
 public:
  explicit History(Words words) : words_(words) {}

  [[nodiscard]] std::size_t pending() const { return words_[0]; }
  [[nodiscard]] Words tokens() const { return words_.subspan(1, pending()); }
  [[nodiscard]] Words calls() const { return words_.subspan(1 + pending(), pending()); }
  [[nodiscard]] std::size_t explanations() const {
    return (words_.size() - 1 - 2 * pending()) / (1 + pending());
  }
  [[nodiscard]] Words explanation(std::size_t index) const {
    return words_.subspan(1 + 2 * pending() + index * (1 + pending()), 1 + pending());
  }

 private:
  Words words_;
};

/// The tables that give histories and their parts ids. All workers share them.
class Histories {
 public:
  /// The history 0 has no operations, and the specification's first content.
  explicit Histories(const ir::Program& program);

  [[nodiscard]] History operator[](Word history) const { return History(histories_[history + 1]); }
  [[nodiscard]] Word intern(Words history) { return histories_.intern(history) - 1; }
  [[nodiscard]] Word size() const { return histories_.size(); }
  void reclaim();

  VectorSet calls;  ///< The operation, then its arguments.
  VectorSet contents;
  PackedSet results;
  VectorSet effects;  ///< The ways in which a call can go from some content: a result and a content for each.

 private:
  VectorSet histories_;
};

}  // namespace heddle::linearizability
