// What the instructions do with integers that are known only in part. Whatever is undecided forks like a
// `choose`, and each path narrows its symbols. Any violation that cannot be ruled out ends the path.

#include <fmt/format.h>

#include <algorithm>

#include "checker/machine/limits.hpp"
#include "checker/machine/machine.hpp"
#include "frontend/ir/arithmetic.hpp"

namespace heddle {

using ir::Op;
using Cause = Fault::Cause;

/// Nothing if the instruction can run as usual.
std::optional<Machine::Flow> Machine::approximate(const Site& site) {
  if (ir::is_arithmetic(site.op)) return approximate_arithmetic(site);
  if (site.op == Op::Choose) return approximate_choice(site);
  const bool jumps_back = (site.op == Op::Jump || site.op == Op::Repeat) && site.id <= site.pc;
  // The domain may enter a loop that no real run does, and of which `por` therefore knows nothing.
  const bool runs_long = !now_.in_group() && now_.instructions > run_limits::instructions_of_abstract_step;
  if (jumps_back && (now_.approximations > 0 || runs_long)) {
    // Outside an action the search can join the rounds of a loop. Inside, nothing shows that it ends.
    if (now_.in_group()) {
      return now_.approximations > run_limits::approximations_of_action
                 ? std::optional(fail(Cause::Divergence))
                 : std::nullopt;
    }
    here() = &site - site.pc + site.id;
    if (site.closes_endless_loop) now_.flags |= Path::advances;
    return Flow::Stop;
  }
  if (const Flow flow = pin_operands(site); flow != Flow::Next) return flow;
  if (site.op == Op::Cas || site.op == Op::FetchAdd) return approximate_update(site);
  return std::nullopt;
}

/// As `pick`, where each value is a case that may be true, and not a choice of the thread.
std::optional<std::uint64_t> Machine::pick_case(std::uint64_t count, Flow& flow) {
  const std::optional picked = pick(count, flow);
  if (picked && count > 1) chose({.value = static_cast<Word>(*picked), .is_case = true});
  ++now_.approximations;
  return picked;
}

std::optional<bool> Machine::decide(Word a, Op comparison, Word b, Flow& flow) {
  const bool may_hold = now_.symbols.may_hold(a, comparison, b);
  if (!may_hold || !now_.symbols.may_hold(a, negated(comparison), b)) return may_hold;
  const std::optional picked = pick_case(2, flow);
  if (!picked) return std::nullopt;
  now_.symbols.assume(a, *picked == 1 ? comparison : negated(comparison), b);
  return *picked == 1;
}

std::optional<Machine::Flow> Machine::approximate_arithmetic(const Site& site) {
  if (site.op == Op::Move || site.op == Op::Not) return std::nullopt;
  const Word a = value(site.in[0]);
  const Word b = value(site.in[1]);
  Flow flow = Flow::Next;
  if (is_comparison(site.op)) {
    if (const std::optional holds = decide(a, site.op, b, flow)) slots_[site.out] = *holds ? 1 : 0;
    return flow;
  }
  const bool tests_parity = (site.op == Op::Remainder && b == 2) || (site.op == Op::And && b == 1);
  if (tests_parity && now_.symbols[a].parity == Parity::Either) {
    const std::optional picked = pick_case(2, flow);
    if (!picked) return flow;
    now_.symbols.narrow(a, {.parity = *picked == 0 ? Parity::Even : Parity::Odd});
  }
  const std::optional result = now_.symbols.apply(site.op, a, b);
  if (!result) return fail(Cause::Arithmetic);
  now_.approximations += Symbols::is_symbol(*result) ? 1 : 0;
  slots_[site.out] = *result;
  return flow;
}

std::optional<Machine::Flow> Machine::approximate_choice(const Site& site) {
  const Word low = value(site.in[0]);
  const Word high = value(site.in[1]);
  const bool is_int = program_.functions[site.function].slots[site.out].type.kind == ir::TypeKind::Int;
  const bool is_narrow = !Symbols::is_symbol(low) && !Symbols::is_symbol(high) &&
                         std::int64_t{number(site.in[1])} - number(site.in[0]) < run_limits::listed_choices;
  now_.approximations += now_.in_group() ? 1 : 0;
  if (!is_int || is_narrow) return std::nullopt;
  Flow flow = Flow::Next;
  const std::optional has_values = decide(low, Op::LessEqual, high, flow);
  if (!has_values) return flow;
  if (!*has_values) return Flow::Cut;
  slots_[site.out] =
      now_.symbols.add(Number::between(now_.symbols[low].low, now_.symbols[high].high).value_or(Number{}));
  ++now_.approximations;
  return flow;
}

Machine::Flow Machine::approximate_update(const Site& site) {
  const std::optional cell = locate(site.id, site.in[0], site.in[1]);
  if (!cell) return Flow::Fault;
  const Word old = space_.read(cell->address());
  Flow flow = Flow::Next;
  if (site.op == Op::FetchAdd) {
    const std::optional sum = now_.symbols.apply(Op::Add, old, value(site.in[2]));
    if (!sum) return fail(Cause::Arithmetic);
    now_.approximations += Symbols::is_symbol(*sum) ? 1 : 0;
    store(site.id, *cell, *sum);
    slots_[site.out] = old;
  } else if (const std::optional swaps = decide(old, Op::Equal, value(site.in[2]), flow)) {
    if (*swaps) store(site.id, *cell, value(site.in[3]));
    slots_[site.out] = *swaps ? 1 : 0;
  }
  return flow;
}

/// Makes the operands exact that must be so: indices, sizes, and what a history records.
Machine::Flow Machine::pin_operands(const Site& site) {
  const std::vector<ir::Operand>& in = site.instruction->in;
  if (site.op == Op::Bound) return pin_index(in[0], value(in[1]), true);
  if (site.op == Op::LoadSlot || site.op == Op::StoreSlot) return pin_index(in[0], value(in[1]), false);
  if (site.op == Op::NewArray && now_.symbols[value(in[0])].low < 0) return fail(Cause::NegativeSize);
  Flow flow = Flow::Next;
  if (site.op == Op::NewArray || site.op == Op::Invoke || site.op == Op::Respond) {
    for (std::size_t i = 0; i < in.size() && flow == Flow::Next; ++i) flow = pin(in[i], {});
  }
  if (ir::info(site.op).id != ir::IdKind::Variable) return flow;
  const ir::Variable& variable = program_.variables[site.id];
  if (!variable.is_element) {
    flow = pin_index(in[1], variable.size, false);
  } else if (value(in[0]) != 0) {
    flow = pin_index(in[1], space_.read(value(in[0]) + ShapeLayout::length), true);
  }
  if (flow != Flow::Next) return flow;
  if (site.op == Op::Wait) return pin_index(in[4], program_.variables[in[2].index()].size, false);
  return site.op == Op::Retake ? pin(in[2], {.low = 1}) : flow;
}

/// Unless it `checks`, a Bound has done so, and only a join can have put the index outside.
Machine::Flow Machine::pin_index(ir::Operand index, Word length, bool checks) {
  const Number inside{0, static_cast<double>(length) - 1};
  if (!Symbols::is_symbol(value(index))) return Flow::Next;
  if (checks && !now_.symbols[value(index)].is_within(inside)) return fail(Cause::Bounds);
  return pin(index, inside);
}

/// Follows each value within a range on a path of its own.
Machine::Flow Machine::pin(ir::Operand operand, const Number& within) {
  const Word word = value(operand);
  if (!Symbols::is_symbol(word)) return Flow::Next;
  const std::optional values = meet(now_.symbols[word], within);
  if (!values) return Flow::Joined;
  const double stride = values->parity == Parity::Either ? 1 : 2;
  const double count = (values->high - values->low) / stride + 1;
  if (count > run_limits::pinned_values) {
    throw Stopped(Stop::Size,
                  fmt::format("line {} needs an exact integer, and the domain allows more than {}",
                              here()->instruction->place.line, run_limits::pinned_values));
  }
  Flow flow = Flow::Next;
  const std::optional picked = pick_case(static_cast<std::uint64_t>(count), flow);
  if (!picked) return flow;
  const auto exact = static_cast<std::int32_t>(values->low + static_cast<double>(*picked) * stride);
  if (Symbols::is_symbol(static_cast<Word>(exact)))
    throw Stopped(Stop::Size, fmt::format("the domain cannot hold the integer {}", exact));
  now_.symbols.narrow(word, Number::exactly(exact));
  slots_[operand.index()] = static_cast<Word>(exact);
  return flow;
}

}  // namespace heddle
