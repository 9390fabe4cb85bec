// What the instructions on slots and on memory do.

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <stdexcept>

#include "checker/machine/limits.hpp"
#include "checker/machine/machine.hpp"
#include "frontend/ir/arithmetic.hpp"

namespace heddle {

using ir::Op;
using Cause = Fault::Cause;
using What = Event::What;

// NOLINTNEXTLINE(readability-function-cognitive-complexity): one flat case for each instruction
Flow Machine::execute(const Site& site) {
  const auto compute = [&]<Op op>() {
    const std::optional result = ir::compute(op, number(site.in[0]), number(site.in[1]));
    if (!result) return fail(Cause::Arithmetic, value(site.in[0]), value(site.in[1]));
    slots_[site.out] = static_cast<Word>(*result);
    return Flow::Next;
  };
  switch (site.op) {
#define HEDDLE_COMPUTE(name) \
  case Op::name: return compute.operator()<Op::name>();
    HEDDLE_COMPUTE(Move)
    HEDDLE_COMPUTE(Negate)
    HEDDLE_COMPUTE(Not)
    HEDDLE_COMPUTE(Complement)
    HEDDLE_COMPUTE(Add)
    HEDDLE_COMPUTE(Subtract)
    HEDDLE_COMPUTE(Multiply)
    HEDDLE_COMPUTE(WrapAdd)
    HEDDLE_COMPUTE(WrapSubtract)
    HEDDLE_COMPUTE(WrapMultiply)
    HEDDLE_COMPUTE(WrapShift)
    HEDDLE_COMPUTE(Divide)
    HEDDLE_COMPUTE(Remainder)
    HEDDLE_COMPUTE(ShiftLeft)
    HEDDLE_COMPUTE(ShiftRight)
    HEDDLE_COMPUTE(And)
    HEDDLE_COMPUTE(Or)
    HEDDLE_COMPUTE(Xor)
    HEDDLE_COMPUTE(Equal)
    HEDDLE_COMPUTE(NotEqual)
    HEDDLE_COMPUTE(Less)
    HEDDLE_COMPUTE(LessEqual)
    HEDDLE_COMPUTE(Greater)
    HEDDLE_COMPUTE(GreaterEqual)
#undef HEDDLE_COMPUTE
    case Op::Bound:
      return value(site.in[0]) < value(site.in[1])
                 ? Flow::Next
                 : fail(Cause::Bounds, value(site.in[0]), value(site.in[1]));
    case Op::MakeValue:
    case Op::Size:
    case Op::Part:
    case Op::Count:
    case Op::Lookup:
    case Op::Replace:
    case Op::InsertAt:
    case Op::RemoveAt:
    case Op::Put:
    case Op::Include:
    case Op::Exclude:
    case Op::Union:
    case Op::Difference:
    case Op::Intersection:
    case Op::Subset: return operate_on_value(site);
    case Op::InAction: slots_[site.out] = now_.groups > 0 ? 1 : 0; return Flow::Next;
    case Op::LoadSlot: slots_[site.out] = slots_[site.id + value(site.in[0])]; return Flow::Next;
    case Op::StoreSlot: slots_[site.id + value(site.in[0])] = value(site.in[2]); return Flow::Next;
    case Op::ClearSlots: std::fill_n(slots_ + site.id, value(site.in[0]), 0); return Flow::Next;
    case Op::LoadOwn: slots_[site.out] = thread_.stack.own[site.id + value(site.in[0])]; return Flow::Next;
    case Op::StoreOwn: thread_.stack.own[site.id + value(site.in[0])] = value(site.in[2]); return Flow::Next;
    case Op::Jump: return site.id <= site.pc && jump_back() == Flow::Fault ? Flow::Fault : jump(site);
    case Op::Repeat: system_.watch.poll(); return jump(site);
    case Op::JumpIf: return steer(site.in[0]) != 0 ? jump(site) : Flow::Next;
    case Op::JumpUnless: return steer(site.in[0]) == 0 ? jump(site) : Flow::Next;
    case Op::Call: return call(site);
    case Op::Return: return leave(site);
    case Op::Choose: return choose(site);
    case Op::Assert:
      if (value(site.in[0]) != 0) return Flow::Next;
      tell_message(site);
      return fail(Cause::Assertion);
    case Op::Print: return Flow::Next;
    case Op::Idle:
      ++thread_.stack.own[program_.idle_cell];
      now_.flags |= Path::progress;
      return Flow::Next;
    case Op::EndIdle: --thread_.stack.own[program_.idle_cell]; return Flow::Next;
    case Op::Mark: return mark(site);
    case Op::Assume: return steer(site.in[0]) != 0 ? Flow::Next : Flow::Cut;
    case Op::Note: tell({.what = What::Value, .after = value(site.in[0])}); return Flow::Next;
    case Op::New:
    case Op::NewArray: return make(site);
    case Op::Statement:
      if (site.mover == ir::Mover::Local || now_.in_group()) return Flow::Next;
      open_group();
      now_.in_statement = true;
      return Flow::Next;
    case Op::Atomic:
    case Op::Region:
      open_group();
      ++now_.groups;
      now_.isolations += site.op == Op::Atomic ? 1 : 0;
      return Flow::Next;
    case Op::EndAtomic:
    case Op::EndRegion:
      assert(now_.groups > 0);
      --now_.groups;
      now_.isolations -= site.op == Op::EndAtomic ? 1 : 0;
      close_group();
      return Flow::Next;
    case Op::Require: return value(site.in[0]) != 0 ? Flow::Next : block();
    case Op::Length: return length(site);
    case Op::Load:
    case Op::Store:
    case Op::Cas:
    case Op::Exchange:
    case Op::FetchAdd: return access(site);
    case Op::Delete: return erase(site);
    case Op::Lock:
    case Op::TryLock:
    case Op::Unlock:
    case Op::Down:
    case Op::Up:
    case Op::Wait:
    case Op::Retake:
    case Op::Holds:
    case Op::Signal:
    case Op::Broadcast: return synchronise(site);
    case Op::Spawn:
    case Op::Fork: return spawn(site);
    case Op::Join: return join(site);
    case Op::Try:
    case Op::Transacting:
    case Op::RolledBack: slots_[site.out] = 0; return Flow::Next;

    // These mean something only to a feature.
    case Op::Fence:
    case Op::Mode:
    case Op::Arrive:
    case Op::Case:
    case Op::Send:
    case Op::Offer:
    case Op::Pass:
    case Op::Take:
    case Op::Close:
    case Op::MessageAt:
    case Op::Pending:
    case Op::CanSend:
    case Op::Closed:
    case Op::Contents:
    case Op::HasRoom:
    case Op::HasMessage:
    case Op::Insert:
    case Op::Turn:
    case Op::EndTurn:
    case Op::Pick:
    case Op::Question:
    case Op::Answer:
    case Op::Stranded:
    case Op::Outranked:
    case Op::Listen:
    case Op::Invite:
    case Op::HandOver:
    case Op::Start:
    case Op::Passes:
    case Op::Handshake:
    case Op::Fail:
    case Op::TryDown:

    case Op::Sleepers:
    case Op::Begin:
    case Op::Commit:
    case Op::Relax:
    case Op::EndRelax:
    case Op::Release:
    case Op::EndTry:
    case Op::Retry:
    case Op::Rollback:
    case Op::SqlBegin:
    case Op::SqlEnd:
    case Op::Sql:
    case Op::SqlRollback:
    case Op::SqlFailed:
    case Op::RowsLeft:
    case Op::RowColumn:
    case Op::DropRow:
    case Op::EndRows:
    case Op::Invoke:
    case Op::Respond: return Flow::Next;
  }
  throw std::logic_error("unknown instruction");
}

Flow Machine::call(const Site& site) {
  system_.watch.poll();
  Stack& stack = thread_.stack;
  const auto base = static_cast<Index>(stack.slots.size());
  if (stack.frames.size() == run_limits::call_depth || base > run_limits::stack_words) {
    throw Stopped(Stop::Size,
                  fmt::format("the call on line {} goes past the limit of {} calls or {} words deep",
                              site.instruction->place.line, run_limits::call_depth, run_limits::stack_words));
  }
  stack.slots.resize(base + program_.functions[site.id].slots.size());
  find_slots();
  std::ranges::transform(site.instruction->in, stack.slots.begin() + base,
                         [&](ir::Operand operand) { return value(operand); });
  stack.frames.push_back({system_.code.entry(site.id), base});
  find_slots();
  return Flow::Jumped;
}

Flow Machine::leave(const Site& site) {
  Stack& stack = thread_.stack;
  const Word result = value(site.in[0]);
  if (stack.frames.size() > 1) {
    stack.slots.resize(stack.frames.back().base);
    stack.frames.pop_back();
    find_slots();
    if (here()->out != ir::no_index) slots_[here()->out] = result;
    ++here();
    return Flow::Jumped;
  }
  step_.result = result;
  if (self_ == 0) return Flow::End;
  tell({.what = What::Ends});
  now_.flags |= Path::progress;
  if (system_.tables.roles().has_daemons() && !thread_.is_daemon) now_.flags |= Path::visible;
  if (self_ >= system_.first_object) {
    // It needs no footprint: only a `join` depends on it, and that cannot happen first.
    space_.write(ThreadObject::of(self_) + ThreadObject::ended, 1, Content::Bookkeeping);
    now_.flags |= Path::reshapes;
    if (is_visible(system_.tables.usage(system_.tables.locations().thread_end())))
      now_.flags |= Path::visible;
  }
  return Flow::End;
}

Flow Machine::operate_on_value(const Site& site) {
  if (site.op == Op::MakeValue) {
    const Words parts = arguments(site);
    slots_[site.out] = system_.values.make(site.id, {parts.begin(), parts.end()});
    return Flow::Next;
  }
  const Word whole = value(site.in[0]);
  const Word key = value(site.in[1]);
  const std::optional result = values_.compute(site.op, site.id, whole, key, value(site.in[2]));
  if (!result && site.op == Op::Lookup) return fail(Cause::MissingKey, key);
  if (!result) return fail(Cause::Bounds, key, system_.values.size(site.id, whole));
  slots_[site.out] = *result;
  return Flow::Next;
}

Flow Machine::choose(const Site& site) {
  steer(site.in[0]);
  steer(site.in[1]);
  const std::int64_t count = std::int64_t{number(site.in[1])} - number(site.in[0]) + 1;
  if (count <= 0) return Flow::Cut;
  Flow flow = Flow::Next;
  if (const std::optional picked = pick(static_cast<std::uint64_t>(count), flow)) {
    slots_[site.out] = value(site.in[0]) + static_cast<Word>(*picked);
    chose({slots_[site.out]});
    tell_choice(site);
  }
  return flow;
}

/// Of a choice from a collection, a story shows the element and not its position.
void Machine::tell_choice(const Site& site) {
  if (detail_ == nullptr || !detail_->lists_events || site.instruction->is_case) return;
  Event event{.what = What::Value, .site = &site, .after = slots_[site.out], .thread = self_};
  if (const Site& next = (&site)[1]; site.instruction->chooses_position && next.op == Op::Part) {
    event.site = &next;
    event.after = system_.values.compute(Op::Part, next.id, value(next.in[0]), event.after).value_or(0);
  }
  told_.events.push_back(std::move(event));
}

Flow Machine::make(const Site& site) {
  const bool is_array = site.op == Op::NewArray;
  if (is_array && number(site.in[0]) < 0) return fail(Cause::NegativeSize, value(site.in[0]));
  const Address object = space_.allocate(
      site.id, std::size_t{system_.shapes[site.id].fixed_size} + (is_array ? value(site.in[0]) : 0));
  for (const Change cell : system_.shapes[site.id].initial)
    space_.write(object + cell.address, cell.value, Content::Bookkeeping);
  // The one operand of NewArray is the length, which is its first cell too.
  Address next = object + 1;
  for (const ir::Operand operand : site.instruction->in)
    space_.write(next++, value(operand), Content::Bookkeeping);
  slots_[site.out] = object;
  now_.flags |= Path::reshapes;
  for (const auto& extension : extensions_) extension->after_allocation(object);
  tell({.what = What::Makes, .cell = {object}});
  return Flow::Next;
}

Flow Machine::erase(const Site& site) {
  const Address object = pointer(site.in[0]);
  if (object == 0) return Flow::Next;
  if (!check_object(object)) return Flow::Fault;
  destroy(object);
  return Flow::Next;
}

Flow Machine::length(const Site& site) {
  const Address array = pointer(site.in[0]);
  touch(system_.tables.locations().existence(site.id), false);
  if (!check_object(array)) return Flow::Fault;
  slots_[site.out] = space_.read(array + ShapeLayout::length);
  return Flow::Next;
}

Flow Machine::mark(const Site& site) {
  const Cell cell = cell_of(site);
  const Word before = space_.read(cell.address());
  const Word after = value(site.in[2]);
  touch(system_.location_of(site.id, cell), true);
  space_.write(cell.address(), after, Content::Bookkeeping);
  tell({.what = What::Write, .variable = site.id, .cell = cell, .before = before, .after = after});
  slots_[site.out] = before;
  return Flow::Next;
}

Flow Machine::access(const Site& site) {
  now_.has_read = now_.has_read || (site.op != Op::Store && !system_.tables.is_fixed_after_init(site.id));
  const std::optional cell = locate(site);
  if (!cell) return Flow::Fault;
  if (site.op == Op::Store) {
    store(site.id, *cell, value(site.in[2]));
    return Flow::Next;
  }
  Word result = site.op == Op::Load ? load(site.id, *cell) : space_.read(cell->address());
  if (site.op == Op::Exchange) {
    store(site.id, *cell, value(site.in[2]));
  } else if (site.op == Op::FetchAdd) {
    const std::optional sum = ir::compute(Op::Add, static_cast<std::int32_t>(result), number(site.in[2]));
    if (!sum) return fail(Cause::Arithmetic, result, value(site.in[2]));
    store(site.id, *cell, static_cast<Word>(*sum));
  } else if (site.op == Op::Cas) {
    result = result == value(site.in[2]) ? 1 : 0;
    if (result != 0) {
      store(site.id, *cell, value(site.in[3]));
    } else {
      load(site.id, *cell);
    }
  }
  slots_[site.out] = result;
  return Flow::Next;
}

}  // namespace heddle
