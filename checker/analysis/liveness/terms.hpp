#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

#include "checker/analysis/liveness/formula.hpp"

namespace heddle::liveness {

/// Simplified formulas in negation normal form, over one alphabet. Equal ones get one number.
class Terms {
 public:
  using Id = std::uint32_t;
  enum class Op : std::uint8_t { Letters, And, Or, Until, Release };
  struct Term {
    Op op = Op::Letters;
    Id left = 0;
    Id right = 0;
    std::vector<bool> letters;  ///< Those for which it is true.

    friend bool operator<(const Term& a, const Term& b) {
      return std::tie(a.op, a.left, a.right, a.letters) < std::tie(b.op, b.left, b.right, b.letters);
    }
  };
  static constexpr Id no = 0;
  static constexpr Id yes = 1;

  explicit Terms(std::size_t letters);

  /// The formula, or its negation.
  [[nodiscard]] Id of(const ir::Formula& formula, const Truths& truths, bool holds);
  [[nodiscard]] const Term& operator[](Id id) const { return terms_[id]; }
  [[nodiscard]] bool is_always(Id id) const { return terms_[id].op == Op::Release && terms_[id].left == no; }

 private:
  [[nodiscard]] bool is_eventually(Id id) const {
    return terms_[id].op == Op::Until && terms_[id].left == yes;
  }
  Id intern(const Term& term);
  Id junction(Op op, Id left, Id right);
  Id temporal(Op op, Id left, Id right);

  std::vector<Term> terms_;
  std::map<Term, Id> ids_;
};

}  // namespace heddle::liveness
