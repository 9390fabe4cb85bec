#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "checker/semantics/approximation/number.hpp"
#include "checker/store/word.hpp"

namespace heddle {

/// The integers of a path that are known only in part. In an abstract domain a few words are *symbols*:
/// each stands for one such integer, and every other word for itself. Copying a symbol keeps its identity,
/// so a condition that narrows one copy narrows them all. A symbol plus a constant stays tied to it too.
class Symbols {
 public:
  /// The first symbol. It is far from any address, and from any constant that a model is likely to have.
  static constexpr Word first_word = 0x9B00'0000;

  [[nodiscard]] static constexpr bool is_symbol(Word word) { return word - first_word < word_count; }

  /// A word for an integer that is related to no other.
  [[nodiscard]] Word add(const Number& number);
  /// The result of `calculate`.
  [[nodiscard]] std::optional<Word> apply(ir::Op op, Word a, Word b);

  [[nodiscard]] Number operator[](Word word) const;
  [[nodiscard]] bool may_hold(Word a, ir::Op comparison, Word b) const;

  /// From now on the comparison holds. `may_hold` must be true.
  void assume(Word a, ir::Op comparison, Word b);
  /// From now on the word is within this number, which it must meet.
  void narrow(Word word, const Number& number);

  [[nodiscard]] std::size_t size() const { return terms_.size(); }
  /// Forgets all but the first symbols.
  void truncate(std::size_t size) { terms_.resize(size); }
  /// Narrows each symbol by what `other` knows of it. False if the two contradict each other.
  [[nodiscard]] bool merge(const Symbols& other);

  friend bool operator==(const Symbols&, const Symbols&) = default;

 private:
  static constexpr Word word_count = 0x0100'0000;

  struct Term {
    Word base = 0;  ///< The position of the term that holds its value: its own, unless it is tied.
    std::int32_t offset = 0;
    Number value;

    friend bool operator==(const Term&, const Term&) = default;
  };

  [[nodiscard]] const Term& term(Word symbol) const { return terms_[symbol - first_word]; }
  [[nodiscard]] Word append(const Term& term);
  [[nodiscard]] std::optional<std::int32_t> difference(Word a, Word b) const;

  std::vector<Term> terms_;
};

}  // namespace heddle
