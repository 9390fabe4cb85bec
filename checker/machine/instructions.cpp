// What the instructions on slots and on memory do.

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "checker/machine/limits.hpp"
#include "checker/machine/machine.hpp"
#include "frontend/ir/arithmetic.hpp"

namespace heddle {

using ir::Op;
using Cause = Fault::Cause;
using What = Event::What;

// NOLINTNEXTLINE(readability-function-cognitive-complexity): one flat case for each instruction
Machine::Flow Machine::execute(const Site& site) {
  const auto compute = [&]<Op op>() {
    const std::optional result = ir::compute(op, number(site.in[0]), number(site.in[1]));
    if (!result) return fail(Cause::Arithmetic, value(site.in[0]), value(site.in[1]));
    slots_[site.out] = static_cast<Word>(*result);
    return Flow::Next;
  };
  const auto jump = [&] {
    here() = &site - site.pc + site.id;
    return Flow::Jumped;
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
    case Op::LoadSlot: slots_[site.out] = slots_[site.id + value(site.in[0])]; return Flow::Next;
    case Op::StoreSlot: slots_[site.id + value(site.in[0])] = value(site.in[2]); return Flow::Next;
    case Op::ClearSlots: std::fill_n(slots_ + site.id, value(site.in[0]), 0); return Flow::Next;
    case Op::Jump:
      if (site.closes_endless_loop && !now_.in_group()) now_.flags |= Path::advances;
      return site.id <= site.pc && jump_back() == Flow::Fault ? Flow::Fault : jump();
    case Op::Repeat: system_.watch.poll(); return jump();
    case Op::JumpIf: return value(site.in[0]) != 0 ? jump() : Flow::Next;
    case Op::JumpUnless: return value(site.in[0]) == 0 ? jump() : Flow::Next;
    case Op::Call: return call(site);
    case Op::Return: return leave(site);
    case Op::Choose: return choose(site);
    case Op::Assert: return value(site.in[0]) != 0 ? Flow::Next : fail(Cause::Assertion);
    case Op::Assume: return value(site.in[0]) != 0 ? Flow::Next : Flow::Cut;
    case Op::Note: tell({.what = What::Value, .after = value(site.in[0])}); return Flow::Next;
    case Op::New:
    case Op::NewArray: return make(site);
    case Op::Statement:
      if (site.mover == por::Mover::Local || now_.in_group()) return Flow::Next;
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
      --now_.groups;
      now_.isolations -= site.op == Op::EndAtomic ? 1 : 0;
      close_group();
      return Flow::Next;
    case Op::Require: return value(site.in[0]) != 0 ? Flow::Next : block(ir::no_index, {});
    case Op::Length: return length(site);
    case Op::Load:
    case Op::Store:
    case Op::Cas:
    case Op::Exchange:
    case Op::FetchAdd:
      now_.has_read = now_.has_read || site.op != Op::Store;
      return thread_.transaction ? transact(site, *thread_.transaction) : access(site);
    case Op::Delete: return thread_.transaction ? transact(site, *thread_.transaction) : erase(site);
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
    case Op::Begin: return begin_transaction(site);
    case Op::Commit: return commit();
    case Op::Relax:
    case Op::EndRelax:
      if (thread_.transaction) thread_.transaction->relaxed_blocks += site.op == Op::Relax ? 1 : -1;
      return Flow::Next;
    case Op::Release: return release(site);
    case Op::Invoke: return invoke(site);
    case Op::Respond: return respond(site);
  }
  throw std::logic_error("unknown instruction");
}

Machine::Flow Machine::call(const Site& site) {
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

Machine::Flow Machine::leave(const Site& site) {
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
    // It needs no footprint: nothing that can happen before the end of a thread depends on it.
    space_.write(self_ - ThreadObject::thread + ThreadObject::ended, 1, Content::Bookkeeping);
    now_.flags |= Path::reshapes;
    if (is_visible(system_.tables.usage(system_.tables.locations().thread_end())))
      now_.flags |= Path::visible;
  }
  return Flow::End;
}

Machine::Flow Machine::choose(const Site& site) {
  const std::int64_t count = std::int64_t{number(site.in[1])} - number(site.in[0]) + 1;
  if (count <= 0) return Flow::Cut;
  Flow flow = Flow::Next;
  if (const std::optional picked = pick(static_cast<std::uint64_t>(count), flow)) {
    slots_[site.out] = value(site.in[0]) + static_cast<Word>(*picked);
    chose({slots_[site.out]});
    tell({.what = What::Value, .after = slots_[site.out]});
  }
  return flow;
}

Machine::Flow Machine::make(const Site& site) {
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
  if (thread_.transaction && program_.semantics.report_leaks) thread_.transaction->made.push_back(object);
  tell({.what = What::Makes, .cell = {object}});
  return Flow::Next;
}

Machine::Flow Machine::erase(const Site& site) {
  const Address object = value(site.in[0]);
  if (object == 0) return Flow::Next;
  if (!check_object(object)) return Flow::Fault;
  destroy(object);
  return Flow::Next;
}

void Machine::destroy(Address object) {
  tell({.what = What::Deletes, .cell = {object}});
  touch(system_.tables.locations().existence(Header::shape(space_.read(object))), true);
  overwrite(ir::no_index, {object});
  system_.for_each_cell(object, space_.peek(object), space_.size_of(object), [&](Index variable, Cell cell) {
    touch(location_of(variable, cell), true);
    if (program_.variables[variable].can_race() && !now_.is_private)
      space_.note({cell.address(), true, now_.isolations > 0});
    overwrite(variable, cell);
  });
  space_.erase(object);
  now_.flags |= Path::reshapes | (!now_.in_group() || object < now_.action.length ? Path::progress : 0);
}

Machine::Flow Machine::length(const Site& site) {
  const Address array = value(site.in[0]);
  touch(system_.tables.locations().existence(site.id), false);
  if (thread_.transaction ? !check_visible(*thread_.transaction, array) : !check_object(array))
    return Flow::Fault;
  slots_[site.out] = space_.read(array + ShapeLayout::length);
  return Flow::Next;
}

Machine::Flow Machine::access(const Site& site) {
  const std::optional cell = locate(site.id, site.in[0], site.in[1]);
  if (!cell) return Flow::Fault;
  if (const std::optional<ir::Range>& open = program_.semantics.open) {
    if (const Flow flow = interfere(site, *cell, *open); flow != Flow::Next) return flow;
  }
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

bool Machine::check_object(Address object) {
  if (object != 0 && (space_.read(object) & Header::deleted) == 0) return true;
  fail(object == 0 ? Cause::Null : Cause::Deleted, object);
  return false;
}

/// Gives nothing after a fault.
std::optional<Cell> Machine::locate(Index variable, ir::Operand object, ir::Operand element) {
  const ir::Variable& declared = program_.variables[variable];
  if (!declared.is_global() && !check_object(value(object))) return std::nullopt;
  if (declared.is_element) {
    if (const Word count = space_.read(value(object) + ShapeLayout::length); value(element) >= count) {
      fail(Cause::Bounds, value(element), count);
      return std::nullopt;
    }
  }
  return system_.cell_of(variable, value(object), value(element));
}

Index Machine::location_of(Index variable, Cell cell) const {
  return cell.object == 0 ? cell.offset - System::first_global : system_.tables.locations().of(variable, 0);
}

void Machine::touch(Index location, bool writes) {
  if (now_.is_private) return;
  const por::Mask mask = system_.tables.locations().mask(location);
  step_.footprint.touched |= mask;
  if (!writes) return;
  now_.written |= mask;
  if (is_visible(system_.tables.usage(location))) now_.flags |= Path::visible;
}

Word Machine::load(Index variable, Cell cell) {
  touch(location_of(variable, cell), false);
  if (!now_.is_private && program_.variables[variable].can_race())
    space_.note({cell.address(), false, now_.isolations > 0});
  const Word content = space_.read(cell.address());
  tell({.what = What::Read, .variable = variable, .cell = cell, .before = content, .after = content});
  return content;
}

void Machine::store(Index variable, Cell cell, Word content) {
  const ir::Variable& declared = program_.variables[variable];
  touch(location_of(variable, cell), true);
  if (!now_.is_private && declared.can_race()) space_.note({cell.address(), true, now_.isolations > 0});
  const Word old = space_.read(cell.address());
  if (!now_.in_group() && differ(old, content)) now_.flags |= Path::progress;
  tell({.what = What::Write, .variable = variable, .cell = cell, .before = old, .after = content});
  if (system_.tables.has_transactions()) overwrite(variable, cell);
  space_.write(cell.address(), content, declared.type.is_pointer() ? Content::Pointer : Content::Value);
  if (declared.type.is_pointer() && reductions_.sharing &&
      (cell.object == 0 || (space_.read(cell.object) & Header::shared) != 0)) {
    space_.share(content);
    // Even if the pointer is gone again by the end of the step, the marks must be put right.
    if (old != content) now_.flags |= Path::reshapes;
  }
}

Machine::Flow Machine::fail(Cause cause, Word a, Word b) {
  trail_.fault = {cause, here(), a, b};
  return Flow::Fault;
}

}  // namespace heddle
