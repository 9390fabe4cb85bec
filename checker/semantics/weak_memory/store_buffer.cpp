#include "checker/semantics/weak_memory/store_buffer.hpp"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "checker/machine/thread_facts.hpp"

namespace heddle::weak_memory {

using ir::Mover;
using ir::Op;
using What = Event::What;

StoreBuffer::StoreBuffer(StepContext& context, Common& common)
    : step_(context),
      system_(context.system()),
      common_(common),
      buffer_(context.thread().buffer),
      keeps_order_(system_.program.semantics.memory == ir::MemoryModel::Tso),
      sorts_(!keeps_order_ && system_.setup.reductions.local && system_.setup.observers.functions.empty() &&
             !system_.setup.observers.enabledness),
      may_rest_(!system_.setup.observers.functions.empty() &&
                system_.program.semantics.fairness == ir::Fairness::None) {}

std::optional<Mover> StoreBuffer::mover(const Site& site) {
  if (site.op != Op::Store) return must_wait(site) ? std::optional(Mover::First) : std::nullopt;
  const Fate fate = fate_of(site);
  if (fate == Fate::Unbuffered || fate == Fate::Spared) return std::nullopt;
  return mover_of_write({&site, step_.cell_of(site)}, fate);
}

std::optional<Flow> StoreBuffer::execute(const Site& site) {
  if (site.op == Op::Load) return read(site);
  if (site.op != Op::Store) return must_wait(site) ? std::optional(step_.block()) : std::nullopt;
  const Fate fate = fate_of(site);
  return fate == Fate::Unbuffered ? std::nullopt : std::optional(write(site, fate));
}

// With a write in the buffer, the only action that can be open is one that only looks.
bool StoreBuffer::must_wait(const Site& site) {
  if (buffer_.empty() || step_.now().in_group()) return false;
  return site.op == Op::Return ? step_.thread().stack.frames.size() == 1 : ir::is_fence(*site.instruction);
}

StoreBuffer::Fate StoreBuffer::fate_of(const Site& store) {
  const BufferedWrite write{&store, step_.cell_of(store), step_.value(store.in[2])};
  const bool is_global = system_.program.variables[store.id].is_global();
  if (step_.now().in_group() || step_.thread().view.has_value() || (!is_global && write.cell.object == 0))
    return Fate::Unbuffered;
  const BufferedWrite* const earlier = newest(write.cell);
  if (earlier != nullptr && earlier->value == write.value && is_global &&
      common_.drops_repeats[write.cell.offset - System::first_global])
    return Fate::Repeats;
  if (buffer_.size() >= system_.setup.buffer_bound) return Fate::Overflows;
  if (keeps_order_ ? !buffer_.empty() : earlier != nullptr) return Fate::Waits;
  if (is_private(write)) return is_global || !may_be_passed() ? Fate::Spared : Fate::Waits;
  return is_plain(write) && !may_be_passed() ? Fate::Spared : Fate::Waits;
}

// No other thread notices when a write enters the buffer, so that could as well have happened earlier. It is
// no Local mover, since the write must be able to drain before the thread's next read.
Mover StoreBuffer::mover_of_write(const BufferedWrite& write, Fate fate) {
  if (fate == Fate::Overflows) return Mover::First;
  if (is_pledge(write)) return Mover::Other;
  if (is_plain(write)) return Mover::Plain;
  // A write that is dropped can race only while its thread stands before it.
  return fate == Fate::Repeats && system_.program.variables[write.variable()].can_race() ? Mover::Other
                                                                                         : Mover::Release;
}

Flow StoreBuffer::write(const Site& store, Fate fate) {
  const std::optional cell = step_.locate(store);
  if (!cell) return Flow::Fault;
  const BufferedWrite write{&store, *cell, step_.value(store.in[2])};
  if (fate == Fate::Spared) {
    step_.store(store.id, *cell, write.value);
    step_.drained(0);
    return Flow::Next;
  }
  if (fate == Fate::Overflows) {
    common_.note_overflow(system_.code.index_of(&store));
    return step_.leave_out();
  }
  // A Release mover may come after another action, and then is not yet about to happen. It can race in the
  // buffer.
  if (system_.program.variables[store.id].can_race() &&
      (mover_of_write(write, fate) != Mover::Release || step_.now().instructions == 1))
    step_.space().note({cell->address(), true, false});
  if (is_pledge(write)) step_.now().flags |= Path::visible;
  step_.tell({.what = What::Delays, .variable = store.id, .cell = *cell, .after = write.value});
  if (fate == Fate::Waits) enqueue(write);
  return Flow::Next;
}

void StoreBuffer::enqueue(const BufferedWrite& write) {
  const auto comes_later = [&](const BufferedWrite& other) {
    return sorts_ && write.cell.object == 0 &&
           (other.cell.object != 0 || other.cell.offset > write.cell.offset);
  };
  const auto after_own =
      std::ranges::find(std::views::reverse(buffer_), write.cell, &BufferedWrite::cell).base();
  buffer_.insert(std::find_if(after_own, buffer_.end(), comes_later), write);
}

/// Gives nothing if the value is to come from memory.
std::optional<Flow> StoreBuffer::read(const Site& load) {
  const BufferedWrite* const own = newest(step_.cell_of(load));
  if (own == nullptr || own->variable() != load.id) return std::nullopt;
  // Of all that other threads do, only a `delete` matters here.
  if (own->cell.object != 0) step_.touch(system_.location_of(load.id, own->cell), false);
  if (!step_.locate(load)) return Flow::Fault;
  step_.now().has_read = true;
  step_.slot(load.out) = own->value;
  step_.tell({.what = What::ReadsBack, .variable = load.id, .cell = own->cell, .before = own->value});
  return Flow::Next;
}

Drains StoreBuffer::drains() {
  if (urgent_writes() > 0) return {1, true};
  Drains ways{.hold_thread = has_stopped()};
  for (std::size_t position = 0; position < buffer_.size(); ++position)
    ways.count += can_drain(position) ? 1 : 0;
  return ways;
}

Flow StoreBuffer::drain(std::size_t way) {
  std::size_t position = 0;
  for (std::size_t passed = 0; passed < way;) passed += can_drain(++position) ? 1 : 0;
  if (position == 0) step_.now().flags |= Path::drains;
  for (std::size_t left = std::max<std::size_t>(1, urgent_writes()); left > 0; --left) {
    if (!move_to_memory(position)) return Flow::Fault;
  }
  while (keeps_order_ && !buffer_.empty() && is_private(buffer_.front())) {
    if (!move_to_memory(0)) return Flow::Fault;
  }
  return Flow::Stop;
}

/// False after a fault. Meanwhile the thread stands at the Store, so that a story names that line.
bool StoreBuffer::move_to_memory(std::size_t position) {
  const BufferedWrite write = buffer_[position];
  const Site* const next = std::exchange(step_.here(), write.store);
  step_.now().is_private = is_private(write);
  step_.drained(write.cell.address());
  const bool exists = write.cell.object == 0 || step_.check_object(write.cell.object);
  if (exists) {
    step_.store(write.variable(), write.cell, write.value);
    buffer_.erase(buffer_.begin() + static_cast<std::ptrdiff_t>(position));
  }
  step_.here() = next;
  return exists;
}

const BufferedWrite* StoreBuffer::newest(Cell cell) const {
  const auto found = std::ranges::find(std::views::reverse(buffer_), cell, &BufferedWrite::cell);
  return found == buffer_.rend() ? nullptr : &*found;
}

bool StoreBuffer::can_drain(std::size_t position) const {
  if (keeps_order_) return position == 0;
  return std::ranges::count(std::span(buffer_).first(position), buffer_[position].cell,
                            &BufferedWrite::cell) == 0;
}

/// How many writes at the front it is no use to delay. They drain in a step that has no other path.
std::size_t StoreBuffer::urgent_writes() {
  const auto noticed = std::ranges::find_if(
      buffer_, [&](const BufferedWrite& write) { return !is_plain(write) && !is_private(write); });
  if (!keeps_order_ && (noticed != buffer_.end() || may_be_passed())) return 0;
  return static_cast<std::size_t>(noticed - buffer_.begin());
}

/// Whether the thread is a daemon, and only daemons are left.
bool StoreBuffer::has_stopped() {
  if (!step_.thread().is_daemon) return false;
  Workspace& space = step_.space();
  const auto is_awaited = [&](Address thread) {
    const ThreadId id(space.read(thread));
    return id != ended_thread && ThreadFacts::is_awaited(system_.chunk(id));
  };
  for (Address thread = system_.first_starter; thread < system_.first_object; ++thread) {
    if (is_awaited(thread)) return false;
  }
  for (Address object = space.read_pointer(system_.first_spawned); object != 0;
       object = space.read_pointer(object + ThreadObject::next)) {
    if (is_awaited(object + ThreadObject::thread)) return false;
  }
  return true;
}

const por::Usage& StoreBuffer::usage_of(const BufferedWrite& write) const {
  return system_.tables.usage(system_.location_of(write.variable(), write.cell));
}

bool StoreBuffer::is_private(const BufferedWrite& write) {
  return system_.setup.reductions.sharing && step_.is_private(write.cell, usage_of(write), true);
}

/// Whether its drain commutes with all that it does not race with.
bool StoreBuffer::is_plain(const BufferedWrite& write) const {
  const por::Usage& usage = usage_of(write);
  return system_.setup.reductions.por && system_.tables.conflicts_are_races(write.variable(), usage) &&
         !step_.is_visible(usage);
}

/// Whether it matters that the write is made at all: its thread might never have made it, but once it has,
/// the write must drain.
bool StoreBuffer::is_pledge(const BufferedWrite& write) const {
  return may_rest_ || (step_.thread().is_daemon && step_.is_visible(usage_of(write)));
}

/// Whether a later write of the thread may show to others that the earlier ones have not drained.
bool StoreBuffer::may_be_passed() {
  if (keeps_order_) return false;
  if (!signals_) signals_.emplace(system_);
  return signals_->may_come_before_fence(step_.thread().stack);
}

}  // namespace heddle::weak_memory
