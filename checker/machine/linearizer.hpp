#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "checker/machine/specification.hpp"

namespace heddle {

/// Follows the history of an execution, and keeps of it only what its future depends on: the pending
/// operations, and each way in which the past can be explained. That is interned, and a state holds its
/// number, which starts at 0. Each machine has its own.
///
/// An operation takes effect as late as it can: at its own return, or at that of one that needs it (Lowe,
/// "Testing for linearizability", 2017).
class Linearizer {
 public:
  struct Called {
    Word history = 0;
    Word token = 0;  ///< Names the operation until it returns.
  };

  explicit Linearizer(System& system);

  [[nodiscard]] Called call(Word history, Index role, Index operation, Words arguments);
  /// The history after a return, or nothing if no order explains the result.
  [[nodiscard]] std::optional<Word> answer(Word history, Word token, Word result);
  /// The results that some order would explain.
  [[nodiscard]] std::set<Word> possible_results(Word history, Word token);

 private:
  struct Pending {
    Word token = 0;
    Index operation = 0;
    std::vector<Word> arguments;
  };
  struct Explanation {
    std::vector<Word> content;
    std::map<Word, Word> results;  ///< By token, of the pending operations that have taken effect.

    friend auto operator<=>(const Explanation&, const Explanation&) = default;
  };
  struct Summary {
    std::vector<Pending> pending;  ///< In the order of their tokens.
    std::set<Explanation> explanations;
  };

  [[nodiscard]] std::set<Explanation> explanations_with(const Summary& summary, Word token);
  [[nodiscard]] Summary decode(Word history) const;
  [[nodiscard]] static std::vector<Word> encode(const Summary& summary);
  [[nodiscard]] Word intern(const Summary& summary);
  /// Each event is worked out once, since many states share a history.
  template <class Compute>
  Called remembered(Compute compute);

  System& system_;
  Specification specification_;
  std::vector<Word> empty_;
  std::vector<Word> event_;
  std::unordered_map<std::vector<Word>, Called, WordsHash> known_;
};

}  // namespace heddle
