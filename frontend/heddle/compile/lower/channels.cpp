// The part of `ExpressionLowering` for channels. frontend/ir/channels.hpp describes the code.

#include "frontend/ir/channels.hpp"

#include <algorithm>
#include <utility>

#include "frontend/heddle/compile/lower/expressions.hpp"

namespace heddle::compiler {

using ir::Op;
using ir::Operand;
using CaseKind = syntax::Select::Case::Kind;

Address ExpressionLowering::channel(const syntax::Expr& expr) {
  const ir::Type type = meaning(expr).type.value;
  const Operand reference = keep(value(expr), type, expr.place);
  Address result{
      .variable = checked_->program.channel_types[ir::channel_type_of(checked_->program, type)].queue,
      .place = expr.place};
  (type.is_pointer() ? result.object : result.index) = reference;
  return result;
}

Operand ExpressionLowering::ask(Op op, const Address& channel, ir::Type type, bool is_case) {
  const Index out = code_->temporary(type);
  ir::Instruction question = at(op, channel, channel.place, {}, out);
  question.is_case = is_case;
  code_->emit(std::move(question));
  return Operand::slot(out);
}

Operand ExpressionLowering::collection(const syntax::Domain& domain) {
  if (meaning(*domain.first).type.value.is_value()) return value(*domain.first);
  return ask(Op::Contents, channel(*domain.first), checked_->domains.at(&domain).whole, false);
}

Operand ExpressionLowering::make_channel(const syntax::Call& call, const Request& request) {
  const Operand capacity = value(*call.arguments.front());
  const std::uint32_t flags = channel_flags(call);
  Operand mode =
      Operand::constant(static_cast<std::int32_t>(ir::ChannelMode::of(capacity.value, flags).word));
  if (!capacity.is_constant || !ir::ChannelMode::is_valid(capacity.value, flags)) {
    mode = Operand::slot(code_->temporary(int_type.value));
    code_->emit({.op = Op::Mode,
                 .out = mode.index(),
                 .in = {capacity, Operand::constant(static_cast<std::int32_t>(flags))},
                 .place = request.expr->place});
  }
  return finish(request, Op::New, {mode}, meaning(*request.expr).type.value.index);
}

Operand ExpressionLowering::channel_operation(Builtin builtin, const syntax::Call& call,
                                              const Request& request) {
  const Place place = request.expr->place;
  Arm arm{.place = place, .channel = channel(*call.arguments.front()), .is_case = false};
  arm.channel.place = place;
  if (builtin == Builtin::Closed) return note(ask(Op::Closed, arm.channel, bool_type.value, false), place);
  if (builtin == Builtin::Close) {
    code_->emit(at(Op::Close, arm.channel, place));
    return {};
  }
  if (builtin == Builtin::Send) {
    arm.kind = CaseKind::Send;
    arm.value = value(*call.arguments[1]);
  } else {
    arm.kind = CaseKind::Receive;
    arm.slot = code_->temporary(type_of(arm.channel).message);
  }
  select({&arm, 1}, place, call.is_idle, [](std::size_t /*only*/) {});
  return arm.slot == no_index ? Operand{} : Operand::slot(arm.slot);
}

std::vector<ExpressionLowering::Arm> ExpressionLowering::arms_of(const syntax::Select& node) {
  std::vector<Arm> arms;
  for (const syntax::Select::Case& each : node.cases) {
    Arm& arm = arms.emplace_back(Arm{.kind = each.kind, .place = each.place, .guard = each.guard.get()});
    if (each.channel) arm.channel = channel(*each.channel);
    if (each.value) arm.value = value(*each.value);
    if (each.message) arm.local = checked_->declared.at(&each.message->name);
  }
  return arms;
}

void ExpressionLowering::select(std::span<const Arm> arms, Place place, bool is_idle,
                                const std::function<void(std::size_t)>& body) {
  const auto can_meet = [&](const Arm& arm) {
    return arm.kind <= CaseKind::Receive && type_of(arm.channel).may_meet;
  };
  const bool meets = !is_in_action() && std::ranges::any_of(arms, can_meet);
  const bool only_polls = std::ranges::count(arms, CaseKind::Default, &Arm::kind) != 0;
  start_action(place);
  idle(Op::Idle, is_idle, place);
  if (meets) code_->emit({.op = Op::Arrive, .place = place});
  const bool only_looks =
      std::ranges::all_of(arms, [](const Arm& arm) { return arm.kind > CaseKind::Receive; });
  code_->emit(
      {.op = Op::Atomic, .place = place, .only_looks = only_looks, .meets = meets, .only_polls = only_polls});
  Operand chosen;
  if (arms.size() > 1) {
    chosen = Operand::slot(code_->temporary(int_type.value));
    code_->emit({.op = Op::Choose,
                 .out = chosen.index(),
                 .in = {Operand::constant(0), Operand::constant(static_cast<std::int32_t>(arms.size() - 1))},
                 .place = place,
                 .is_case = true});
  }
  for (std::size_t index = 0; index < arms.size(); ++index) {
    const Arm& arm = arms[index];
    const std::size_t mark = code_->mark();
    const std::size_t scopes = code_->open_scopes();
    const Label next = code_->label();
    if (index + 1 < arms.size())
      code_->jump_if(compute(Op::Equal, chosen, Operand::constant(static_cast<std::int32_t>(index)),
                             bool_type.value, place),
                     false, next, place);
    if (arms.size() > 1)
      code_->emit({.op = Op::Case,
                   .in = {Operand::constant(arm.kind <= CaseKind::Receive ? 1 : 0)},
                   .place = arm.place});
    enter_action();
    take_arm(arm, arms, only_polls);
    leave_action();
    code_->emit({.op = Op::EndAtomic, .place = arm.place});
    idle(Op::EndIdle, is_idle, arm.place);
    start_action(arm.place);
    code_->release(mark);
    body(index);
    code_->close_scopes(scopes);
    code_->bind(next);
  }
}

void ExpressionLowering::take_arm(const Arm& arm, std::span<const Arm> all, bool only_polls) {
  if (arm.kind == CaseKind::Receive) {
    receive(arm, only_polls);
    return;
  }
  if (arm.guard != nullptr) demand(Op::Require, value(*arm.guard), arm.place);
  if (arm.kind == CaseKind::Send) {
    ir::Instruction send = at(Op::Send, arm.channel, arm.place, {arm.value});
    send.is_case = arm.is_case;
    send.only_polls = only_polls;
    code_->emit(std::move(send));
  } else if (arm.kind == CaseKind::Closed) {
    demand(Op::Require, ask(Op::Closed, arm.channel, bool_type.value, arm.is_case), arm.place);
  } else if (arm.kind != CaseKind::When) {
    for (const Arm& other : all) require_not_ready(other, arm.place);
  }
}

void ExpressionLowering::read_message(const Arm& arm, Operand position) {
  const Index slot = arm.local != nullptr ? code_->allocate(*arm.local, false) : arm.slot;
  if (slot != no_index) code_->emit(at(Op::MessageAt, arm.channel, arm.place, {position}, slot));
  if (arm.local != nullptr) code_->begin_scope(slot, 1);
}

void ExpressionLowering::receive(const Arm& arm, bool only_polls) {
  const Operand position = Operand::slot(code_->temporary(int_type.value));
  ir::Instruction offer = at(Op::Offer, arm.channel, arm.place, {}, position.index());
  offer.is_case = arm.is_case;
  offer.only_polls = only_polls;
  code_->emit(std::move(offer));
  const Index top = code_->here();
  read_message(arm, position);
  if (arm.guard != nullptr) {
    const Label fits = code_->label();
    branch(*arm.guard, true, fits);
    code_->emit(at(Op::Pass, arm.channel, arm.place, {position}, position.index()));
    code_->jump_back(Op::Repeat, top, arm.place);
    code_->bind(fits);
  }
  code_->emit(at(Op::Take, arm.channel, arm.place, {position}));
}

// A rendezvous has no room and no messages, so it is never ready in this sense.
void ExpressionLowering::require_not_ready(const Arm& arm, Place place) {
  if (arm.kind > CaseKind::When) return;
  const std::size_t mark = code_->mark();
  const auto refuse_if_guard_holds = [&](Label otherwise) {
    if (arm.guard != nullptr) branch(*arm.guard, false, otherwise);
    demand(Op::Require, Operand::constant(0), place);
  };
  if (arm.kind == CaseKind::Receive) {
    const Positions messages{.high = ask(Op::Pending, arm.channel, int_type.value, true)};
    const Operand position = copy(Operand::constant(0), int_type.value, place);
    repeat(messages, position.index(), place, false, [&](Label next) {
      read_message(arm, position);
      refuse_if_guard_holds(next);
    });
  } else {
    const Label end = code_->label();
    if (arm.kind != CaseKind::When)
      code_->jump_if(
          ask(arm.kind == CaseKind::Send ? Op::CanSend : Op::Closed, arm.channel, bool_type.value, true),
          false, end, place);
    refuse_if_guard_holds(end);
    code_->bind(end);
  }
  code_->release(mark);
}

}  // namespace heddle::compiler
