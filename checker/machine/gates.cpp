// Decides which actions make one step. docs/reductions.md gives the reasons.

#include <algorithm>
#include <utility>

#include "checker/machine/machine.hpp"

namespace heddle {

using ir::Op;
using por::Mover;

/// Whether the step goes on with the instruction at `site`.
bool Machine::passes_gate(const Site& site) {
  const bool ends_thread = site.op == Op::Return && thread_.stack.frames.size() == 1;
  if (now_.in_statement && now_.groups == 0 && (site.ends_statement || ends_thread)) {
    now_.in_statement = false;
    close_group();
    if (now_.finished) return false;
  }
  const bool is_shared = ir::info(site.op).reach == ir::Reach::Shared;
  const Mover mover =
      is_shared || site.op == Op::Begin || site.op == Op::Release ? mover_of(site) : site.mover;
  if (now_.in_group()) return true;

  const bool is_first = now_.instructions == 0;
  if (site.op == Op::Assume) return is_first || value(site.in[0]) != 0;
  // Without a bound, a run of choices would multiply its paths where states would have joined them.
  if (site.op == Op::Choose) {
    const bool may_cut = approximates_
                             ? now_.symbols.may_hold(value(site.in[0]), Op::Greater, value(site.in[1]))
                             : number(site.in[0]) > number(site.in[1]);
    return (is_first || !may_cut) && admit_once(now_.has_chosen);
  }
  if (site.op == Op::Jump && site.is_cyclic) {
    if (!admit_once(now_.has_cycled)) return false;
    now_.flags |= Path::sticky;
  }
  return admit(ends_thread ? mover_of_end() : mover);
}

bool Machine::admit_once(bool& done) const {
  return !std::exchange(done, true) && (now_.instructions == 0 || reductions_.merges_steps());
}

bool Machine::admit(Mover mover) {
  if (mover == Mover::Local) return true;
  const bool is_first = now_.instructions == 0;
  // The local code at a thread's start is a step of its own, which `por` takes at once. Otherwise states
  // would differ only in which threads have yet to begin their first round.
  if (std::exchange(now_.in_prologue, false) && !is_first) return false;
  if (!reductions_.local && !reductions_.por) return now_.finished = is_first;
  if (!reductions_.por && mover != Mover::First)
    mover = mover == Mover::Acquire ? Mover::First : Mover::Other;
  switch (mover) {
    case Mover::Local: return true;
    case Mover::Acquire: return is_first;
    case Mover::Plain: return !now_.committed;
    case Mover::Release: return now_.committed = true;
    case Mover::Other: return !std::exchange(now_.committed, true);
    case Mover::First: return now_.committed = is_first;
  }
  return false;
}

Mover Machine::mover_of_end() const {
  if (!reductions_.merges_steps() || (system_.tables.roles().has_daemons() && !thread_.is_daemon))
    return Mover::Other;
  if (self_ < system_.first_object) return Mover::Local;
  return is_visible(system_.tables.usage(system_.tables.locations().thread_end())) ? Mover::Other
                                                                                   : Mover::Release;
}

/// Nothing if the instruction is what it would be outside.
std::optional<Mover> Machine::mover_in_transaction(const Site& site) {
  if (!thread_.transaction) return std::nullopt;
  if (site.op == Op::Store || site.op == Op::Delete || site.op == Op::Begin) return Mover::Local;
  if (site.op == Op::Commit) return thread_.transaction->depth > 1 ? Mover::Local : Mover::Other;
  if (site.op != Op::Load && site.op != Op::Release) return std::nullopt;
  const Cell cell = system_.cell_of(site.id, value(site.in[0]), value(site.in[1]));
  if (site.op == Op::Load)
    return find_entry(thread_.transaction->writes, cell) != nullptr ? std::optional(Mover::Local)
                                                                    : std::nullopt;
  // Up to its release a read can abort the transaction, and that may be the way out of a loop.
  const bool can_abort = thread_.has({Record::Tag::Guarded, {cell.address()}}) ||
                         thread_.has({Record::Tag::Tied, {cell.address()}});
  return can_abort ? Mover::Other : Mover::Local;
}

/// Of a Shared instruction, a Begin or a Release. It also settles `is_private`.
Mover Machine::mover_of(const Site& site) {
  now_.is_private = false;
  if (const std::optional mover = mover_in_transaction(site)) return *mover;
  if (site.op == Op::Begin && program_.mode == ir::Mode::Abstract) return Mover::First;
  if (site.op == Op::Begin)
    return static_cast<ir::Form>(site.id) == ir::Form::Snapshot ? Mover::Other : Mover::Local;
  if (site.op == Op::Release) return Mover::Local;
  // A later call or an earlier return only makes a history harder to linearize.
  if (site.op == Op::Invoke) return thread_.calls > 0 ? Mover::Local : Mover::Plain;
  if (site.op == Op::Respond) return thread_.calls > 1 ? Mover::Local : Mover::Release;
  if (site.op == Op::Join) return Mover::First;
  if (site.op == Op::Length || site.op == Op::Delete) {
    const bool is_constant =
        system_.tables.usage(system_.tables.locations().existence(site.id)).writers.none();
    const Address object = value(site.in[0]);
    now_.is_private = (site.op == Op::Length && is_constant && reductions_.merges_steps()) ||
                      (reductions_.sharing && (object == 0 || (space_.read(object) & Header::shared) == 0));
    return now_.is_private ? Mover::Local : Mover::Other;
  }
  if (ir::info(site.op).id != ir::IdKind::Variable || site.op == Op::Wait || site.op == Op::Signal ||
      site.op == Op::Broadcast) {
    return Mover::Other;
  }
  return mover_of_location(site);
}

Mover Machine::mover_of_location(const Site& site) {
  const bool writes = site.op != Op::Load;
  const bool takes = site.op == Op::Lock || site.op == Op::Retake || site.op == Op::Down;
  const Mover general = takes ? Mover::First : Mover::Other;
  // Its index may be a symbol.
  if (approximates_) return general;
  const ir::Variable& variable = program_.variables[site.id];
  const Cell cell = system_.cell_of(site.id, value(site.in[0]), value(site.in[1]));
  if (!variable.is_global() && cell.object == 0) return Mover::Other;
  const por::Usage& usage = system_.tables.usage(location_of(site.id, cell));

  now_.is_private = reductions_.sharing && is_private(site, writes);
  if (now_.is_private)
    return takes && (space_.read(cell.address()) == 0) == (site.op == Op::Down) ? Mover::First : Mover::Local;
  if (writes && is_visible(usage)) return general;
  if (takes || site.op == Op::Unlock || site.op == Op::Up) {
    if (usage.exposed) return general;
    const std::size_t levels =
        variable.type.kind == ir::TypeKind::Monitor ? thread_.levels(cell.address()) : 0;
    if (reductions_.por && levels > (takes ? 0 : 1)) return Mover::Local;
    return takes ? Mover::Acquire : Mover::Release;
  }
  const bool is_plain = variable.can_race() && program_.semantics.report_races && !usage.transactional;
  return is_plain ? Mover::Plain : Mover::Other;
}

/// Whether no other thread, and no property, can tell when this access happens.
bool Machine::is_private(const Site& site, bool writes) {
  const Cell cell = system_.cell_of(site.id, value(site.in[0]), value(site.in[1]));
  const por::Usage& usage = system_.tables.usage(location_of(site.id, cell));
  if (!writes && usage.writers.at_most(thread_.role)) return true;
  if (cell.object != 0) return (space_.read(cell.object) & Header::shared) == 0;
  return writes && usage.users.at_most(thread_.role) && !is_visible(usage);
}

bool Machine::is_visible(const por::Usage& usage) const {
  return usage.visible || (usage.read_at_end && thread_.is_daemon);
}

void Machine::open_group() {
  if (now_.in_group()) return;
  now_.action = space_.mark();
  now_.locks_before = thread_.count(Record::Tag::Holds);
  now_.jumps = 0;
  now_.landmark.clear();
}

/// An action changes only what exists before it and differs after it.
void Machine::close_group() {
  if (now_.in_group()) return;
  const auto differs = [&](const Workspace::Undo& was) {
    return was.content != Content::Bookkeeping && was.address < now_.action.length &&
           differ(space_.peek(was.address), was.value);
  };
  // How often a monitor is entered shows only in its holder's records.
  if (thread_.count(Record::Tag::Holds) != now_.locks_before ||
      std::ranges::any_of(space_.written_since(now_.action), differs)) {
    now_.flags |= Path::progress;
  }
}

}  // namespace heddle
