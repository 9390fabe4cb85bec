// The part of `ExpressionLowering` for what ranges over a domain: counters, quantifiers and choices.

#include <algorithm>
#include <limits>
#include <utility>

#include "frontend/heddle/compile/lower/expressions.hpp"

namespace heddle::compiler {

using ir::Op;
using ir::Operand;

ExpressionLowering::Positions ExpressionLowering::positions_of(const syntax::Domain& domain) {
  const DomainMeaning& known = checked_->domains.at(&domain);
  const Place place = domain.place;
  switch (known.kind) {
    case DomainMeaning::Kind::Number: return {.high = keep(value(*domain.first), int_type.value, place)};
    case DomainMeaning::Kind::Array: return cells_of(*domain.first, known);
    case DomainMeaning::Kind::List: return elements_of(domain, known.type.value);
    case DomainMeaning::Kind::Rows:
    case DomainMeaning::Kind::Channel:
    case DomainMeaning::Kind::Collection:
      return parts_of(keep(collection(domain), known.whole, place), known.whole, place);
    case DomainMeaning::Kind::Names: {
      const std::int32_t first = known.is_unordered ? 1 : 0;
      return {.low = Operand::constant(first),
              .high = Operand::constant(first + static_cast<std::int32_t>(known.size.value_or(0))),
              .fetch =
                  [this, place](Operand position, Index slot) {
                    code_->emit({.op = Op::Move, .out = slot, .in = {position}, .place = place});
                  },
              .type = known.is_unordered ? known.type.value : int_type.value};
    }
    case DomainMeaning::Kind::Range: break;
  }
  const Operand low = value(*domain.first);
  const Operand high = keep(value(*domain.last), int_type.value, place);
  if (low.is_constant && high.is_constant && high.value < std::numeric_limits<std::int32_t>::max())
    return {.low = low, .high = Operand::constant(high.value + 1)};
  return {.low = low, .high = high, .includes_high = true};
}

ExpressionLowering::Positions ExpressionLowering::cells_of(const syntax::Expr& array,
                                                           const DomainMeaning& domain) {
  Path cells{.variable = domain.cells, .place = array.place};
  Positions result;
  if (meaning(array).rank > 0) {
    cells = path(array);
    if (domain.is_unordered)
      result = {.low = Operand::constant(1), .type = checked_->program.grids[grid_of(cells)].axes.back()};
    result.high = Operand::constant(result.low.value + static_cast<std::int32_t>(dimensions(cells).back()));
  } else {
    cells.object = value(array);
    result.high = Operand::slot(code_->temporary(int_type.value));
    code_->emit({.op = Op::Length,
                 .out = result.high.index(),
                 .id = meaning(array).type.value.index,
                 .in = {cells.object},
                 .place = array.place});
  }
  if (cells.in_frame == nullptr) {
    const Index shape = checked_->program.variables[cells.variable].shape;
    cells.object = keep(cells.object, {.kind = ir::TypeKind::Reference, .index = shape}, array.place);
  }
  for (Operand& index : cells.indices) index = keep(index, code_->type_of(index), array.place);
  result.fetch = [this, cells](Operand position, Index slot) {
    Path cell = cells;
    cell.indices.push_back(position);
    load(resolve(cell), slot);
  };
  return result;
}

ExpressionLowering::Positions ExpressionLowering::parts_of(Operand collection, ir::Type type, Place place) {
  return {
      .high = operate(Op::Size, type, {collection}, place), .fetch = [=, this](Operand position, Index slot) {
        code_->emit(
            {.op = Op::Part, .out = slot, .id = type.index, .in = {collection, position}, .place = place});
      }};
}

ExpressionLowering::Positions ExpressionLowering::elements_of(const syntax::Domain& list, ir::Type type) {
  const Operand size = Operand::constant(static_cast<std::int32_t>(list.list.size()));
  const Index first = code_->unnamed_array(type, size.index());
  for (Index i = 0; i < size.index(); ++i) value_into(*list.list[i], first + i);
  return {
      .high = size, .fetch = [this, first, size, place = list.place](Operand position, Index slot) {
        code_->emit({.op = Op::Bound, .in = {position, size}, .place = place});
        code_->emit({.op = Op::LoadSlot, .out = slot, .id = first, .in = {position, size}, .place = place});
      }};
}

/// Runs `body` with each position in the slot `counter`, which holds the first already.
void ExpressionLowering::repeat(const Positions& positions, Index counter, Place place,
                                bool rounds_are_actions, const std::function<void(Label)>& body) {
  const Operand current = Operand::slot(counter);
  const Label next = code_->label();
  const Label end = code_->label();
  const auto leave_unless = [&](Op test) {
    const std::size_t mark = code_->mark();
    code_->jump_if(compute(test, current, positions.high, bool_type.value, place), false, end, place);
    code_->release(mark);
  };
  const std::size_t scopes = code_->open_scopes();
  if (!code_->is_temporary(counter)) {
    code_->begin_scope(counter, 1);
    code_->mark_as_counter(counter);
  }
  const Index top = code_->here();
  if (rounds_are_actions) start_action(place);
  leave_unless(positions.includes_high ? Op::LessEqual : Op::Less);
  body(next);
  code_->bind(next);
  if (positions.includes_high) leave_unless(Op::Less);  // The step must not overflow.
  code_->emit({.op = Op::Add, .out = counter, .in = {current, Operand::constant(1)}, .place = place});
  code_->jump_back(Op::Repeat, top, place);
  code_->close_scopes(scopes);
  code_->bind(end);
}

void ExpressionLowering::count(const syntax::Counter& counter, Place place, bool rounds_are_actions,
                               const std::function<void(Label)>& body) {
  if (checked_->domains.at(&counter.domain).is_unordered) {
    count_in_any_order(counter, {.place = place, .rounds_are_actions = rounds_are_actions}, body);
    return;
  }
  const std::size_t mark = code_->mark();
  const Positions positions = positions_of(counter.domain);
  const Index slot = code_->allocate(*checked_->declared.at(&counter.name), false);
  const Index position = positions.fetch ? code_->temporary(int_type.value) : slot;
  code_->emit({.op = Op::Move, .out = position, .in = {positions.low}, .place = place});
  repeat(positions, position, place, rounds_are_actions, [&](Label next) {
    if (positions.fetch) {
      positions.fetch(Operand::slot(position), slot);
      code_->begin_scope(slot, 1);
    }
    note(Operand::slot(slot), counter.name.place);
    body(next);
  });
  code_->release(mark);
}

void ExpressionLowering::branch(const syntax::Quantifier& quantifier, Place place, bool when, Label label) {
  // One round can make `exists` true, or `forall` false. Otherwise the loop runs out.
  const bool settled = quantifier.kind == syntax::QuantifierKind::Exists;
  const Label skip = code_->label();
  const Label target = settled == when ? label : skip;
  if (checked_->domains.at(&quantifier.counter.domain).is_unordered) {
    count_in_any_order(quantifier.counter, {.place = place, .settled = target},
                       [&](Label next) { branch(*quantifier.body, !settled, next); });
  } else {
    count(quantifier.counter, place, false, [&](Label) { branch(*quantifier.body, settled, target); });
  }
  if (settled != when) code_->jump(label, place);
  code_->bind(skip);
}

Operand ExpressionLowering::lower(const syntax::Quantifier& node, const Request& request) {
  if (meaning(*request.expr).type == bool_type) return truth_value(request);
  const Place place = request.expr->place;
  const Operand total = Operand::slot(code_->temporary(int_type.value));
  code_->emit({.op = Op::Move, .out = total.index(), .in = {Operand::constant(0)}, .place = place});
  // A report shows the total, which says more than the last round would.
  const bool was_noting = std::exchange(noting_, false);
  const bool counts = node.kind == syntax::QuantifierKind::Count;
  // Some order overflows just if the terms of one sign do.
  const bool parts_signs = !counts && checked_->domains.at(&node.counter.domain).order != Order::Each;
  const Operand negatives = parts_signs ? copy(Operand::constant(0), int_type.value, place) : Operand{};
  count(node.counter, place, false, [&](Label next) {
    if (counts) branch(*node.body, false, next);
    const Operand term = counts ? Operand::constant(1) : value(*node.body);
    if (parts_signs) {
      const Label is_positive = code_->label();
      code_->jump_if(compute(Op::Less, term, Operand::constant(0), bool_type.value, place), false,
                     is_positive, place);
      code_->emit({.op = Op::Add, .out = negatives.index(), .in = {negatives, term}, .place = place});
      code_->jump(next, place);
      code_->bind(is_positive);
    }
    code_->emit({.op = Op::Add, .out = total.index(), .in = {total, term}, .place = place});
  });
  if (parts_signs)
    code_->emit({.op = Op::Add, .out = total.index(), .in = {total, negatives}, .place = place});
  noting_ = was_noting;
  return note(total, place);
}

/// Writes `slot` last.
void ExpressionLowering::choose(const syntax::Domain& domain, const Positions& positions, Index slot,
                                Place place) {
  Operand last = positions.high;
  if (!positions.includes_high && last.is_constant) {
    last.value = std::max(last.value, std::numeric_limits<std::int32_t>::min() + 1) - 1;
  } else if (!positions.includes_high) {
    // The positions start at 0. To subtract from a negative number could overflow.
    const Label is_empty = code_->label();
    last = Operand::slot(code_->temporary(int_type.value));
    code_->emit({.op = Op::Move, .out = last.index(), .in = {Operand::constant(-1)}, .place = place});
    code_->jump_if(compute(Op::Less, positions.low, positions.high, bool_type.value, place), false, is_empty,
                   place);
    code_->emit({.op = Op::Subtract,
                 .out = last.index(),
                 .in = {positions.high, Operand::constant(1)},
                 .place = place});
    code_->bind(is_empty);
  }
  const bool is_direct = !positions.fetch || checked_->domains.at(&domain).kind == DomainMeaning::Kind::Names;
  const Index position = is_direct ? slot : code_->temporary(positions.type);
  code_->emit({.op = Op::Choose,
               .out = position,
               .in = {positions.low, last},
               .place = place,
               .chooses_position = !is_direct && positions.type == int_type.value});
  if (!is_direct) positions.fetch(Operand::slot(position), slot);
}

Operand ExpressionLowering::lower(const syntax::Choose& node, const Request& request) {
  if (node.domain.last)
    return finish(request, Op::Choose, {value(*node.domain.first), value(*node.domain.last)});
  const Index out = result_slot(request);
  const std::size_t mark = code_->mark();
  choose(node.domain, positions_of(node.domain), out, request.expr->place);
  code_->release(mark);
  return Operand::slot(out);
}

/// In an atomic action, only the choices that get past Require can happen.
Operand ExpressionLowering::lower(const syntax::ChooseWhen& node, const Request& request) {
  const Place place = request.expr->place;
  const Index out = result_slot(request);
  const std::size_t mark = code_->mark();
  const std::size_t scopes = code_->open_scopes();
  idle(Op::Idle, node.is_idle, place);
  code_->emit({.op = Op::Atomic, .place = place, .only_looks = true});
  enter_action();
  const Positions positions = positions_of(node.counter.domain);
  demand(Op::Require,
         compute(positions.includes_high ? Op::LessEqual : Op::Less, positions.low, positions.high,
                 bool_type.value, place),
         place);
  const Index slot = code_->allocate(*checked_->declared.at(&node.counter.name), false);
  choose(node.counter.domain, positions, slot, place);
  code_->begin_scope(slot, 1);
  demand(Op::Require, value(*node.condition), place);
  code_->emit({.op = Op::Move, .out = out, .in = {Operand::slot(slot)}, .place = place});
  code_->close_scopes(scopes);
  leave_action();
  code_->emit({.op = Op::EndAtomic, .place = place});
  idle(Op::EndIdle, node.is_idle, place);
  code_->release(mark);
  return Operand::slot(out);
}

}  // namespace heddle::compiler
