// What a thread does in a transaction of its own.

#include <algorithm>
#include <utility>

#include "checker/machine/dependencies.hpp"
#include "checker/machine/machine.hpp"

namespace heddle {

using ir::Form;
using ir::Mode;
using ir::Op;
using Tag = Record::Tag;
using What = Event::What;

Machine::Flow Machine::begin_transaction(const Site& site) {
  if (thread_.transaction) {
    ++thread_.transaction->depth;
    return Flow::Next;
  }
  // Only `init` is inside an action here, and it has memory to itself.
  if (now_.groups > 0) return Flow::Next;
  const auto form = static_cast<Form>(site.id);
  thread_.transaction = {.form = form, .calls = thread_.calls};
  step_.footprint.touched |= system_.tables.transactional();
  tell({.what = What::Begins});
  if (program_.mode == Mode::Abstract) {
    open_group();
    ++now_.groups;
    return Flow::Next;
  }
  thread_.transaction->start = thread_.stack;
  if (form == Form::Snapshot && system_.tracks_dependencies()) {
    for (const Peer& peer : open_peers()) dependencies::see_snapshot(peer.thread->records, self_);
    close_peers();
  }
  return Flow::Next;
}

/// Whether an object exists, as the transaction sees it.
bool Machine::check_visible(const Transaction& transaction, Address object) {
  if (object != 0 && find_entry(transaction.writes, {object}) != nullptr) {
    fail(Fault::Cause::Deleted, object);
    return false;
  }
  return find_entry(transaction.old_values, {object}) != nullptr || check_object(object);
}

/// A Load, a Store or a Delete.
Machine::Flow Machine::transact(const Site& site, Transaction& transaction) {
  const Address object = value(site.in[0]);
  if (site.op == Op::Delete && object == 0) return Flow::Next;
  if (site.op == Op::Delete || !program_.variables[site.id].is_global()) {
    // A write touches memory only at the commit, so only then does it matter what others have deleted.
    // Reading it back does not touch memory at all.
    const bool touches_memory =
        site.op == Op::Load &&
        find_entry(transaction.writes, system_.cell_of(site.id, object, value(site.in[1]))) == nullptr;
    const bool is_put_off =
        !touches_memory && object != 0 && find_entry(transaction.writes, {object}) == nullptr;
    if (!is_put_off && !check_visible(transaction, object)) return Flow::Fault;
  }
  if (site.op == Op::Delete) return buffer(transaction, {.cell = {object}});
  if (program_.variables[site.id].is_element) {
    const Word count = space_.read(object + ShapeLayout::length);
    if (value(site.in[1]) >= count) return fail(Fault::Cause::Bounds, value(site.in[1]), count);
  }
  const Cell cell = system_.cell_of(site.id, object, value(site.in[1]));
  if (site.op == Op::Store) return buffer(transaction, {cell, site.id, value(site.in[2])});
  if (const Entry* const own = find_entry(transaction.writes, cell)) {
    slots_[site.out] = own->value;
    tell({.what = What::ReadsBack, .variable = site.id, .cell = cell, .before = own->value});
    return Flow::Next;
  }
  touch(location_of(site.id, cell), false);
  if (!now_.is_private && program_.variables[site.id].can_race()) {
    // A path that owes a release may turn out not to exist.
    const bool may_be_dropped = program_.mode == Mode::Abstract && thread_.count(Tag::Owed) > 0;
    space_.note({cell.address(), false, true}, may_be_dropped);
  }
  return program_.mode == Mode::Abstract ? guess(transaction, site, cell) : read_in(transaction, site, cell);
}

Machine::Flow Machine::read_in(Transaction& transaction, const Site& site, Cell cell) {
  const Word committed = space_.read(cell.address());
  const Entry* const old = find_entry(transaction.old_values, cell);
  const Entry read{cell, site.id, old != nullptr ? old->value : committed};
  slots_[site.out] = read.value;
  tell({.what = What::Read, .variable = site.id, .cell = cell, .before = read.value, .after = committed});

  // Nobody can overwrite a private location while the transaction lasts.
  if (!now_.is_private && (transaction.form == Form::Plain || transaction.form == Form::NoWar)) {
    const bool is_guarded = transaction.form == Form::Plain && transaction.relaxed_blocks == 0;
    if (is_guarded || !thread_.has({Tag::Stale, {cell.address()}}))
      thread_.add({is_guarded ? Tag::Guarded : Tag::Tied, {cell.address()}});
  }
  if (system_.tracks_dependencies()) {
    dependencies::read(thread_.records, cell.address(), transaction.form == Form::Snapshot);
    for (const Peer& peer : open_peers())
      dependencies::see_read(peer.thread->records, self_, cell.address(), transaction.form == Form::Snapshot);
    close_peers();
  } else if (program_.mode == Mode::Serial &&
             std::ranges::find(transaction.seen, read) == transaction.seen.end()) {
    insert_entry(transaction.seen, read);
  }
  return Flow::Next;
}

Machine::Flow Machine::buffer(Transaction& transaction, const Entry& write) {
  tell({.what = What::Buffers, .variable = write.variable, .cell = write.cell, .after = write.value});
  if (const auto known = std::ranges::find(transaction.writes, write.cell, &Entry::cell);
      known != transaction.writes.end()) {
    known->value = write.value;
  } else {
    insert_entry(transaction.writes, write);
  }

  const Address first = write.cell.address();
  const Address size = write.variable == ir::no_index ? space_.size_of(first) : 1;
  std::optional<Address> conflict;
  for (Record& record : thread_.records) {
    if (record.tag != Tag::Stale || record.cells[0] - first >= size) continue;
    conflict = record.cells[0];
    if (program_.mode == Mode::Abstract) record.tag = Tag::Owed;
  }
  for (const Entry& old : transaction.old_values) {
    if (old.cell.address() - first < size) conflict = old.cell.address();
  }
  if (!conflict) return Flow::Next;
  if (program_.mode == Mode::Abstract)
    return may_be_released(write.variable) ? Flow::Next : block(ir::no_index, {});
  open_peers();
  abort({self_, &thread_}, {write.cell.object, *conflict - write.cell.object}, true);
  close_peers();
  now_.in_statement = false;
  return Flow::Stop;
}

Machine::Flow Machine::release(const Site& site) {
  if (!thread_.transaction) return Flow::Next;
  const Address object = value(site.in[0]);
  const ir::Variable& variable = program_.variables[site.id];
  if (!variable.is_global() && object == 0) return fail(Fault::Cause::Null);
  if (variable.is_element && value(site.in[1]) >= space_.read(object + ShapeLayout::length))
    return fail(Fault::Cause::Bounds, value(site.in[1]), space_.peek(object + ShapeLayout::length));
  const Cell cell = system_.cell_of(site.id, object, value(site.in[1]));
  std::erase_if(thread_.records, [&](const Record& record) {
    return record.tag >= Tag::Guarded && record.tag <= Tag::Owed && record.cells[0] == cell.address();
  });
  tell({.what = What::Releases, .variable = site.id, .cell = cell});
  return Flow::Next;
}

Machine::Flow Machine::commit() {
  if (!thread_.transaction || --thread_.transaction->depth > 0) return Flow::Next;
  if (thread_.count(Tag::Owed) > 0) return block(ir::no_index, {});
  const Transaction transaction = std::move(*thread_.transaction);
  thread_.transaction.reset();
  tell({.what = What::Commits});
  for (const Entry& write : transaction.writes) {
    if (write.cell.object != 0 && !check_object(write.cell.object)) return Flow::Fault;
  }
  if (!transaction.seen.empty() && justify_reads(transaction) == Flow::Fault) return Flow::Fault;
  const bool closes_cycle = system_.tracks_dependencies() && order_commit(transaction);
  std::erase_if(thread_.records, [](const Record& record) { return record.tag != Tag::Holds; });

  ++now_.isolations;
  for (const Entry& write : transaction.writes) {
    if (write.variable != ir::no_index) store(write.variable, write.cell, write.value);
  }
  for (const Entry& write : transaction.writes) {
    if (write.variable == ir::no_index) destroy(write.cell.object);
  }
  --now_.isolations;
  if (program_.mode == Mode::Abstract) {
    --now_.groups;
    close_group();
  }
  return closes_cycle ? fail(Fault::Cause::Cycle) : Flow::Next;
}

/// Tells the open transactions of a commit, and says whether it closes a cycle.
bool Machine::order_commit(const Transaction& transaction) {
  std::vector<Address> written;
  for (const Entry& write : transaction.writes) {
    if (write.variable != ir::no_index) {
      written.push_back(write.cell.address());
    } else {
      const Address object = write.cell.object;
      system_.for_each_cell(object, space_.read(object), space_.size_of(object),
                            [&](Index /*variable*/, Cell cell) { written.push_back(cell.address()); });
    }
  }
  const dependencies::Commit commit(self_, thread_.records, std::move(written));
  for (const Peer& peer : open_peers()) {
    const std::optional<Transaction>& open = peer.thread->transaction;
    commit.tell(peer.thread->records, open && open->form == Form::Snapshot);
  }
  close_peers();
  return commit.closes_cycle();
}

}  // namespace heddle
