#include "checker/semantics/approximation/symbols.hpp"

#include "checker/result/watch.hpp"
#include "frontend/ir/arithmetic.hpp"

namespace heddle {

using ir::Op;

Word Symbols::append(const Term& term) {
  if (terms_.size() == word_count) throw Stopped(Stop::Size, "a state holds too many unknown integers");
  terms_.push_back(term);
  return first_word + static_cast<Word>(terms_.size() - 1);
}

Word Symbols::add(const Number& number) {
  if (number.is_exact()) {
    const auto word = static_cast<Word>(static_cast<std::int32_t>(number.low));
    if (!is_symbol(word)) return word;
  }
  return append({.base = static_cast<Word>(terms_.size()), .value = number});
}

Number Symbols::operator[](Word word) const {
  if (!is_symbol(word)) return Number::exactly(static_cast<std::int32_t>(word));
  const Number& base = terms_[term(word).base].value;
  return term(word).offset == 0 ? base : sum_of(base, Number::exactly(term(word).offset));
}

std::optional<std::int32_t> Symbols::difference(Word a, Word b) const {
  if (!is_symbol(a) || !is_symbol(b) || term(a).base != term(b).base) return std::nullopt;
  return ir::compute(Op::Subtract, term(a).offset, term(b).offset);
}

std::optional<Word> Symbols::apply(Op op, Word a, Word b) {
  if (op == Op::Add && !is_symbol(a)) std::swap(a, b);
  if ((op == Op::Add || op == Op::Subtract) && is_symbol(a) && !is_symbol(b)) {
    if (const std::optional offset = ir::compute(op, term(a).offset, static_cast<std::int32_t>(b)))
      return append({.base = term(a).base, .offset = *offset});
  }
  if (const std::optional known = op == Op::Subtract ? difference(a, b) : std::nullopt)
    return add(Number::exactly(*known));
  const Number left = (*this)[a];
  const Number right = (*this)[b];
  if (left.is_exact() && right.is_exact()) {
    if (const std::optional exact =
            ir::compute(op, static_cast<std::int32_t>(left.low), static_cast<std::int32_t>(right.low)))
      return add(Number::exactly(*exact));
  }
  const std::optional result = calculate(op, left, right);
  return result ? std::optional(add(*result)) : std::nullopt;
}

bool Symbols::may_hold(Word a, Op comparison, Word b) const {
  if (const std::optional known = difference(a, b)) return ir::compute(comparison, *known, 0) == 1;
  return such_that((*this)[a], comparison, (*this)[b]).has_value();
}

void Symbols::assume(Word a, Op comparison, Word b) {
  if (const std::optional left = such_that((*this)[a], comparison, (*this)[b])) narrow(a, *left);
  if (const std::optional right = such_that((*this)[b], mirrored(comparison), (*this)[a])) narrow(b, *right);
}

void Symbols::narrow(Word word, const Number& number) {
  if (!is_symbol(word)) return;
  Number& base = terms_[term(word).base].value;
  const std::optional wanted = calculate(Op::Subtract, number, Number::exactly(term(word).offset));
  base = meet(base, wanted.value_or(Number{})).value_or(base);
}

bool Symbols::merge(const Symbols& other) {
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const std::optional both = meet(terms_[i].value, other.terms_[i].value);
    if (!both) return false;
    terms_[i].value = *both;
  }
  return true;
}

}  // namespace heddle
