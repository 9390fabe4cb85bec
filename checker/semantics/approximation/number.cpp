#include "checker/semantics/approximation/number.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace heddle {
namespace {

using ir::Op;

constexpr double least_int = std::numeric_limits<std::int32_t>::min();
constexpr double most_int = std::numeric_limits<std::int32_t>::max();

Parity parity_of(double value) { return std::fmod(value, 2) == 0 ? Parity::Even : Parity::Odd; }

Parity parity_of_sum(Parity a, Parity b) {
  if (a == Parity::Either || b == Parity::Either) return Parity::Either;
  return a == b ? Parity::Even : Parity::Odd;
}

/// Of an operation whose result has the parity `settling` if either operand has.
Parity parity_settled_by(Parity settling, Parity a, Parity b) {
  if (a == settling || b == settling) return settling;
  return a == b ? a : Parity::Either;
}

/// The least number that holds all these bounds, at least one of which belongs to it.
Number spanning(std::initializer_list<double> bounds, Parity parity) {
  return Number::between(std::min(bounds), std::max(bounds), parity).value_or(Number{});
}

Number negation_of(const Number& a) { return spanning({-a.low, -a.high}, a.parity); }

Number product_of(const Number& a, const Number& b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  return spanning({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)},
                  parity_settled_by(Parity::Even, a.parity, b.parity));
}

double magnitude_of(const Number& a) { return std::max(-a.low, a.high); }

template <class Round>
Number quotient_of(const Number& a, const Number& b, Round round) {
  if (b.low < 0 && b.high > 0) return spanning({-magnitude_of(a), magnitude_of(a)}, Parity::Either);
  const auto over = [&](double x, double y) { return std::isinf(y) ? 0 : round(x / y); };
  return spanning({over(a.low, b.low), over(a.low, b.high), over(a.high, b.low), over(a.high, b.high)},
                  Parity::Either);
}

Number remainder_of(const Number& a, const Number& b) {
  if (a.is_exact() && b.is_exact()) return spanning({std::fmod(a.low, b.low)}, Parity::Either);
  const double most = magnitude_of(b) - 1;
  return spanning({std::clamp(a.low, -most, 0.0), std::clamp(a.high, 0.0, most)},
                  b.parity == Parity::Even ? a.parity : Parity::Either);
}

std::optional<Number> shifted(Op op, const Number& a, const Number& b) {
  if (b.low < 0 || b.high > std::numeric_limits<std::int32_t>::digits) return std::nullopt;
  const Number power =
      b.high < std::numeric_limits<std::int32_t>::digits
          ? spanning({std::exp2(b.low), std::exp2(b.high)}, b.low > 0 ? Parity::Even : Parity::Either)
          : Number{std::exp2(b.low), std::exp2(b.high)};
  if (op == Op::ShiftLeft) return product_of(a, power);
  return quotient_of(a, power, [](double x) { return std::floor(x); });
}

Number bitwise(Op op, const Number& a, const Number& b) {
  if (op == Op::And) {
    const Parity parity = parity_settled_by(Parity::Even, a.parity, b.parity);
    if (a.low < 0 && b.low < 0) return {.parity = parity};
    return spanning({0, a.low < 0 ? b.high : b.low < 0 ? a.high : std::min(a.high, b.high)}, parity);
  }
  const Parity parity =
      op == Op::Or ? parity_settled_by(Parity::Odd, a.parity, b.parity) : parity_of_sum(a.parity, b.parity);
  return a.low < 0 || b.low < 0 ? Number{.parity = parity} : spanning({0, a.high + b.high}, parity);
}

}  // namespace

Number Number::exactly(std::int32_t value) {
  const auto bound = static_cast<double>(value);
  return {bound, bound, parity_of(bound)};
}

std::optional<Number> Number::between(double low, double high, Parity parity) {
  if (parity != Parity::Either) {
    if (std::abs(low) <= -least_int && parity_of(low) != parity) ++low;
    if (std::abs(high) <= -least_int && parity_of(high) != parity) --high;
  }
  if (low > high) return std::nullopt;
  // A bound that is cut back keeps its parity. Adding 0 turns -0 into 0.
  low = low < least_int ? -infinity : std::min(low, most_int - (parity == Parity::Even ? 1 : 0)) + 0;
  high = high > most_int ? infinity : std::max(high, least_int + (parity == Parity::Odd ? 1 : 0)) + 0;
  return Number{low, high, low == high ? parity_of(low) : parity};
}

std::optional<Number> meet(const Number& a, const Number& b) {
  if (parity_of_sum(a.parity, b.parity) == Parity::Odd) return std::nullopt;
  return Number::between(std::max(a.low, b.low), std::min(a.high, b.high),
                         a.parity == Parity::Either ? b.parity : a.parity);
}

Number join(const Number& a, const Number& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.parity == b.parity ? a.parity : Parity::Either};
}

Number sum_of(const Number& a, const Number& b) {
  return spanning({a.low + b.low, a.high + b.high}, parity_of_sum(a.parity, b.parity));
}

std::optional<Number> calculate(Op op, const Number& a, const Number& b) {
  const bool may_be_zero = Number::exactly(0).is_within(b);
  switch (op) {
    case Op::Negate: return negation_of(a);
    case Op::Complement: return sum_of(negation_of(a), Number::exactly(-1));
    case Op::Add: return sum_of(a, b);
    case Op::Subtract: return sum_of(a, negation_of(b));
    case Op::Multiply: return product_of(a, b);
    case Op::Divide:
      if (may_be_zero) return std::nullopt;
      return quotient_of(a, b, [](double x) { return std::trunc(x); });
    case Op::Remainder: return may_be_zero ? std::nullopt : std::optional(remainder_of(a, b));
    case Op::ShiftLeft:
    case Op::ShiftRight: return shifted(op, a, b);
    case Op::And:
    case Op::Or:
    case Op::Xor: return bitwise(op, a, b);
    default: throw std::logic_error("an instruction gives no number");
  }
}

Op negated(Op comparison) {
  switch (comparison) {
    case Op::Equal: return Op::NotEqual;
    case Op::NotEqual: return Op::Equal;
    case Op::Less: return Op::GreaterEqual;
    case Op::LessEqual: return Op::Greater;
    case Op::Greater: return Op::LessEqual;
    default: return Op::Less;
  }
}

Op mirrored(Op comparison) {
  switch (comparison) {
    case Op::Less: return Op::Greater;
    case Op::LessEqual: return Op::GreaterEqual;
    case Op::Greater: return Op::Less;
    case Op::GreaterEqual: return Op::LessEqual;
    default: return comparison;
  }
}

std::optional<Number> such_that(const Number& a, Op comparison, const Number& b) {
  switch (comparison) {
    case Op::Equal: return meet(a, b);
    case Op::NotEqual:
      if (!b.is_exact()) return a;
      return Number::between(a.low + (a.low == b.low ? 1 : 0), a.high - (a.high == b.low ? 1 : 0), a.parity);
    case Op::Less: return Number::between(a.low, std::min(a.high, b.high - 1), a.parity);
    case Op::LessEqual: return Number::between(a.low, std::min(a.high, b.high), a.parity);
    case Op::Greater: return Number::between(std::max(a.low, b.low + 1), a.high, a.parity);
    default: return Number::between(std::max(a.low, b.low), a.high, a.parity);
  }
}

}  // namespace heddle
