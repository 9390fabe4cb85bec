#pragma once

#include <algorithm>
#include <array>
#include <memory_resource>
#include <optional>
#include <set>
#include <vector>

#include "checker/semantics/linearizability/histories.hpp"
#include "checker/semantics/linearizability/specification.hpp"
#include "checker/semantics/linearizability/transition_cache.hpp"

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
      : system_(system), histories_(histories), specification_(system) {}

  [[nodiscard]] Called call(Word history, por::RoleId role, Index operation, Words arguments);
  /// The history after a return, or nothing if no order explains the result.
  [[nodiscard]] std::optional<Word> answer(Word history, Word token, Word result);
  /// The results that some order would explain.
  [[nodiscard]] std::set<Word> possible_results(Word history, Word token);

 private:
  struct ByWords {
    bool operator()(Words a, Words b) const { return std::ranges::lexicographical_compare(a, b); }
  };
  /// Each is laid out as in `History`. They lie there or in `memory_`.
  using Explanations = std::pmr::set<Words, ByWords>;

  [[nodiscard]] Words effects(Word content, Word call);
  template <class Continues>
  [[nodiscard]] Explanations successors(const Explanations& from, Words calls, Continues continues);
  [[nodiscard]] Explanations explanations_with(History history, std::size_t position);
  [[nodiscard]] Word after_return(History history, Word token, Word result);

  System& system_;
  Histories& histories_;
  Specification specification_;
  std::vector<Word> words_;
  // Many states share a history, and many histories a content.
  TransitionCache returns_;
  TransitionCache effects_;
  std::array<std::byte, 8192> buffer_{};
  std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size()};
};

}  // namespace heddle::linearizability
