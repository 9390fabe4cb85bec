#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "frontend/ir/instruction.hpp"

namespace heddle {

enum class Parity : std::uint8_t { Even, Odd, Either };

/// A set of integers that is not empty: those of a range that have a parity. Its integers never overflow.
/// Each bound is infinite or fits in 32 bits, so a `double` holds it exactly.
struct Number {
  static constexpr double infinity = std::numeric_limits<double>::infinity();

  double low = -infinity;
  double high = infinity;
  Parity parity = Parity::Either;

  [[nodiscard]] static Number exactly(std::int32_t value);
  /// In normal form: the bounds have the parity, and a single value has its own. Nothing if it is empty.
  [[nodiscard]] static std::optional<Number> between(double low, double high, Parity parity = Parity::Either);

  [[nodiscard]] bool is_exact() const { return low == high; }
  [[nodiscard]] bool is_within(const Number& other) const {
    return other.low <= low && high <= other.high &&
           (other.parity == Parity::Either || other.parity == parity);
  }

  friend bool operator==(const Number&, const Number&) = default;
};

[[nodiscard]] std::optional<Number> meet(const Number& a, const Number& b);
[[nodiscard]] Number join(const Number& a, const Number& b);

/// All results of an arithmetic instruction that gives an `int`. Nothing if it may divide by zero, or shift
/// by less than 0 or more than 31.
[[nodiscard]] std::optional<Number> calculate(ir::Op op, const Number& a, const Number& b);
[[nodiscard]] Number sum_of(const Number& a, const Number& b);

[[nodiscard]] constexpr bool is_comparison(ir::Op op) {
  return ir::Op::Equal <= op && op <= ir::Op::GreaterEqual;
}
/// The comparison that holds when this one does not.
[[nodiscard]] ir::Op negated(ir::Op comparison);
/// The same comparison, with its sides swapped.
[[nodiscard]] ir::Op mirrored(ir::Op comparison);
/// What is left of `a` if it compares so with some value of `b`.
[[nodiscard]] std::optional<Number> such_that(const Number& a, ir::Op comparison, const Number& b);

}  // namespace heddle
