#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "checker/semantics/linearizability/histories.hpp"
#include "checker/semantics/linearizability/specification.hpp"

namespace heddle::linearizability {

/// Works out how a call or a return changes a history. Each machine has its own.
///
/// An operation takes effect as late as it can: at its own return, or at that of one that needs it (Lowe,
/// "Testing for linearizability", 2017). An explanation is dropped if letting pending operations take effect
/// leads to it from another, since they still can. So histories that allow the same explanations are equal.
class Linearizer {
 public:
  struct Called {
    Word history = 0;
    Word token = 0;  ///< Names the operation until it returns.
  };

  Linearizer(System& system, Histories& histories)
      : watch_(system.watch), histories_(histories), specification_(system) {}

  [[nodiscard]] Called call(Word history, Index role, Index operation, Words arguments);
  /// The history after a return, or nothing if no order explains the result.
  [[nodiscard]] std::optional<Word> answer(Word history, Word token, Word result);
  /// The results that some order would explain.
  [[nodiscard]] std::set<Word> possible_results(Word history, Word token);

 private:
  /// As in `History`: a content, then a result for each pending operation.
  using Explanation = boost::container::small_vector<Word, 8>;
  using Explanations = std::set<Explanation>;
  struct Effect {
    Word result;
    Word content;
  };
  /// Many states share a history, and many histories a content, so each transition is worked out once.
  template <class Value>
  using Cache = std::unordered_map<std::array<Word, 3>, Value, WordsHash>;

  [[nodiscard]] const std::vector<Effect>& effects(Word content, Word call);
  template <class Continues>
  [[nodiscard]] Explanations successors(const Explanations& from, Words calls, Continues continues);
  [[nodiscard]] Explanations explanations_with(History history, std::size_t position);
  [[nodiscard]] Called after_call(History history, Word token, Word call);
  [[nodiscard]] std::optional<Word> after_return(History history, Word token, Word result);

  Watch& watch_;
  Histories& histories_;
  Specification specification_;
  std::vector<Word> words_;
  Cache<Called> calls_;
  Cache<std::optional<Word>> returns_;
  Cache<std::vector<Effect>> effects_;
};

}  // namespace heddle::linearizability
