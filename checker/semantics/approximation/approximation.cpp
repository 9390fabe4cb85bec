// What the instructions do with integers that are known only in part. Whatever is undecided forks like a
// `choose`, and each path narrows its symbols. Any violation that cannot be ruled out ends the path.

#include "checker/semantics/approximation/approximation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checker/machine/step_context.hpp"
#include "frontend/ir/arithmetic.hpp"

namespace heddle::approximation {
namespace {

using ir::Op;
using Cause = Fault::Cause;

constexpr int listed_choices = 16;                            ///< A wider `choose` gives one unknown.
constexpr std::size_t instructions_of_abstract_step = 65536;  ///< Past this, a step ends at a jump back.
constexpr int pinned_values = 4096;                           ///< Of one index, size or argument.
constexpr std::size_t approximations_of_action = 256;         ///< Past this, a loop may be endless.

struct Knowledge {
  Symbols symbols;
  std::size_t approximations = 0;  ///< The forks of the path, and the symbols that it has made.
};

/// One instruction, while it runs.
class Approximation {
 public:
  Approximation(StepContext& context, Knowledge& knowledge)
      : step_(context), symbols_(knowledge.symbols), approximations_(knowledge.approximations) {}

  /// Nothing if the instruction can run as usual.
  std::optional<Flow> run(const Site& site) {
    if (ir::is_arithmetic(site.op)) return arithmetic(site);
    if (site.op == Op::Choose) return choice(site);
    const bool jumps_back = (site.op == Op::Jump || site.op == Op::Repeat) && site.id <= site.pc;
    // The domain may enter a loop that no real run does, and of which `por` therefore knows nothing.
    const bool runs_long =
        !step_.now().in_group() && step_.now().instructions > instructions_of_abstract_step;
    if (jumps_back && (approximations_ > 0 || runs_long)) {
      // Outside an action the search can join the rounds of a loop. Inside, nothing shows that it ends.
      if (step_.now().in_group()) {
        return approximations_ > approximations_of_action ? std::optional(step_.fail(Cause::Divergence))
                                                          : std::nullopt;
      }
      step_.jump(site);
      return Flow::Stop;
    }
    if (const Flow flow = pin_operands(site); flow != Flow::Next) return flow;
    if (site.op == Op::Cas || site.op == Op::FetchAdd) return update(site);
    return std::nullopt;
  }

 private:
  /// As `pick`, where each value is a case that may be true, and not a choice of the thread.
  std::optional<std::uint64_t> pick_case(std::uint64_t count, Flow& flow) {
    const std::optional picked = step_.pick(count, flow);
    if (picked && count > 1) step_.chose({.value = static_cast<Word>(*picked), .is_case = true});
    ++approximations_;
    return picked;
  }

  std::optional<bool> decide(Word a, Op comparison, Word b, Flow& flow) {
    const bool may_hold = symbols_.may_hold(a, comparison, b);
    if (!may_hold || !symbols_.may_hold(a, negated(comparison), b)) return may_hold;
    const std::optional picked = pick_case(2, flow);
    if (!picked) return std::nullopt;
    symbols_.assume(a, *picked == 1 ? comparison : negated(comparison), b);
    return *picked == 1;
  }

  std::optional<Flow> arithmetic(const Site& site) {
    if (site.op == Op::Move || site.op == Op::Not) return std::nullopt;
    const Word a = step_.value(site.in[0]);
    const Word b = step_.value(site.in[1]);
    Flow flow = Flow::Next;
    if (is_comparison(site.op)) {
      if (const std::optional holds = decide(a, site.op, b, flow)) step_.slot(site.out) = *holds ? 1 : 0;
      return flow;
    }
    const bool tests_parity = (site.op == Op::Remainder && b == 2) || (site.op == Op::And && b == 1);
    if (tests_parity && symbols_[a].parity == Parity::Either) {
      const std::optional picked = pick_case(2, flow);
      if (!picked) return flow;
      symbols_.narrow(a, {.parity = *picked == 0 ? Parity::Even : Parity::Odd});
    }
    const std::optional result = symbols_.apply(site.op, a, b);
    if (!result) return step_.fail(Cause::Arithmetic);
    approximations_ += Symbols::is_symbol(*result) ? 1 : 0;
    step_.slot(site.out) = *result;
    return flow;
  }

  std::optional<Flow> choice(const Site& site) {
    const Word low = step_.value(site.in[0]);
    const Word high = step_.value(site.in[1]);
    const bool is_int =
        step_.program().functions[site.function].slots[site.out].type.kind == ir::TypeKind::Int;
    const bool is_narrow = !Symbols::is_symbol(low) && !Symbols::is_symbol(high) &&
                           std::int64_t{step_.number(site.in[1])} - step_.number(site.in[0]) < listed_choices;
    approximations_ += step_.now().in_group() ? 1 : 0;
    if (!is_int || is_narrow) return std::nullopt;
    Flow flow = Flow::Next;
    const std::optional has_values = decide(low, Op::LessEqual, high, flow);
    if (!has_values) return flow;
    if (!*has_values) return Flow::Cut;
    step_.slot(site.out) =
        symbols_.add(Number::between(symbols_[low].low, symbols_[high].high).value_or(Number{}));
    ++approximations_;
    return flow;
  }

  Flow update(const Site& site) {
    const std::optional cell = step_.locate(site);
    if (!cell) return Flow::Fault;
    const Word old = step_.space().read(cell->address());
    Flow flow = Flow::Next;
    if (site.op == Op::FetchAdd) {
      const std::optional sum = symbols_.apply(Op::Add, old, step_.value(site.in[2]));
      if (!sum) return step_.fail(Cause::Arithmetic);
      approximations_ += Symbols::is_symbol(*sum) ? 1 : 0;
      step_.store(site.id, *cell, *sum);
      step_.slot(site.out) = old;
    } else if (const std::optional swaps = decide(old, Op::Equal, step_.value(site.in[2]), flow)) {
      if (*swaps) step_.store(site.id, *cell, step_.value(site.in[3]));
      step_.slot(site.out) = *swaps ? 1 : 0;
    }
    return flow;
  }

  /// Makes the operands exact that must be so: indices, sizes, and what a monitor is told.
  Flow pin_operands(const Site& site) {
    const std::vector<ir::Operand>& in = site.instruction->in;
    if (site.op == Op::Bound) return pin_index(in[0], step_.value(in[1]), true);
    if (site.op == Op::LoadSlot || site.op == Op::StoreSlot || ir::traits(site.op).id == ir::IdKind::Own)
      return pin_index(in[0], step_.value(in[1]), false);
    if (site.op == Op::NewArray && symbols_[step_.value(in[0])].low < 0)
      return step_.fail(Cause::NegativeSize);
    Flow flow = Flow::Next;
    const ir::Effect effect = ir::traits(site.op).effect;
    if (site.op == Op::NewArray || effect == ir::Effect::Announces || effect == ir::Effect::Reports) {
      for (std::size_t i = 0; i < in.size() && flow == Flow::Next; ++i) flow = pin(in[i], {});
    }
    if (ir::traits(site.op).id != ir::IdKind::Variable) return flow;
    const ir::Variable& variable = step_.program().variables[site.id];
    if (!variable.is_element) {
      flow = pin_index(in[1], variable.size, false);
    } else if (step_.value(in[0]) != 0) {
      flow = pin_index(in[1], step_.space().read(step_.pointer(in[0]) + ShapeLayout::length), true);
    }
    if (flow != Flow::Next) return flow;
    if (site.op == Op::Wait) return pin_index(in[4], step_.program().variables[in[2].index()].size, false);
    return site.op == Op::Retake ? pin(in[2], {.low = 1}) : flow;
  }

  /// Unless it `checks`, a Bound has done so, and only a join can have put the index outside.
  Flow pin_index(ir::Operand index, Word length, bool checks) {
    const Number inside{0, static_cast<double>(length) - 1};
    if (!Symbols::is_symbol(step_.value(index))) return Flow::Next;
    if (checks && !symbols_[step_.value(index)].is_within(inside)) return step_.fail(Cause::Bounds);
    return pin(index, inside);
  }

  /// Follows each value within a range on a path of its own.
  Flow pin(ir::Operand operand, const Number& within) {
    const Word word = step_.value(operand);
    if (!Symbols::is_symbol(word)) return Flow::Next;
    const std::optional values = meet(symbols_[word], within);
    if (!values) return Flow::Dropped;
    const double stride = values->parity == Parity::Either ? 1 : 2;
    const double count = (values->high - values->low) / stride + 1;
    if (count > pinned_values) {
      throw Stopped(Stop::Size,
                    fmt::format("line {} needs an exact integer, and the domain allows more than {}",
                                step_.here()->instruction->place.line, pinned_values));
    }
    Flow flow = Flow::Next;
    const std::optional picked = pick_case(static_cast<std::uint64_t>(count), flow);
    if (!picked) return flow;
    const auto exact = static_cast<std::int32_t>(values->low + static_cast<double>(*picked) * stride);
    if (Symbols::is_symbol(static_cast<Word>(exact)))
      throw Stopped(Stop::Size, fmt::format("the domain cannot hold the integer {}", exact));
    symbols_.narrow(word, Number::exactly(exact));
    step_.slot(operand.index()) = static_cast<Word>(exact);
    return flow;
  }

  StepContext& step_;
  Symbols& symbols_;
  std::size_t& approximations_;
};

class SymbolicDomain final : public ValueDomain {
 public:
  [[nodiscard]] std::optional<Flow> execute(StepContext& context, const Site& site) const override {
    return Approximation(context, std::any_cast<Knowledge&>(context.now().knowledge)).run(site);
  }
  [[nodiscard]] bool may_hold(const std::any& knowledge, Word a, Op comparison, Word b) const override {
    return std::any_cast<const Knowledge&>(knowledge).symbols.may_hold(a, comparison, b);
  }
};

}  // namespace

void request(StepDetail& detail, const Symbols& symbols) {
  static const SymbolicDomain domain;
  detail.domain = &domain;
  detail.knowledge = Knowledge{symbols};
}

const Symbols& symbols_of(const PathDetail& path) {
  static const Symbols none;
  const auto* const knowledge = std::any_cast<Knowledge>(&path.knowledge);
  return knowledge != nullptr ? knowledge->symbols : none;
}

}  // namespace heddle::approximation
