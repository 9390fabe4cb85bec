// What a write does to the open transactions of other threads.

#include <algorithm>
#include <unordered_set>

#include "checker/machine/dependencies.hpp"
#include "checker/machine/machine.hpp"

namespace heddle {

using Tag = Record::Tag;

/// Unpacks the threads that are in a transaction. `close_peers` packs them again.
std::span<Machine::Peer> Machine::open_peers() {
  peers_.clear();
  const State& state = space_.whole();
  system_.for_each_thread(state, [&](Address thread) {
    if (thread == self_ || state[thread] == ended_thread) return;
    const Chunk chunk = system_.chunk(state[thread]);
    if (chunk.in_transaction() && chunk.status() != Status::Cut) peers_.push_back({thread});
  });
  if (peer_threads_.size() < peers_.size()) peer_threads_.resize(peers_.size());
  for (std::size_t i = 0; i < peers_.size(); ++i) {
    peers_[i].thread = &peer_threads_[i];
    codec_.unpack(system_.chunk(state[peers_[i].address]), peer_threads_[i]);
  }
  if (thread_.transaction) peers_.push_back({self_, &thread_});
  return peers_;
}

void Machine::close_peers() {
  for (const Peer& peer : peers_) {
    if (peer.address == self_) continue;
    const Chunk chunk = codec_.pack(*peer.thread);
    if (std::ranges::equal(chunk.words(), system_.chunk(space_.peek(peer.address)).words())) continue;
    space_.write(peer.address, system_.chunks.intern(chunk.words()), Content::Bookkeeping);
    if (space_.source_length() > system_.first_object) now_.flags |= Path::reshapes;
  }
}

/// To be called while the cell still holds its old value. With no variable, the cell is a header.
void Machine::overwrite(Index variable, Cell cell) {
  if (!system_.tables.has_transactions() || now_.is_private || self_ == 0 ||
      program_.mode == ir::Mode::Abstract)
    return;
  if (variable != ir::no_index && !system_.tables.usage(location_of(variable, cell)).transactional) return;
  for (const Peer& peer : open_peers()) {
    Thread& thread = *peer.thread;
    if (!thread.transaction) continue;
    Transaction& transaction = *thread.transaction;
    const bool has_written = find_entry(transaction.writes, cell) != nullptr ||
                             (cell.object != 0 && find_entry(transaction.writes, {cell.object}) != nullptr);
    const bool is_snapshot = transaction.form == ir::Form::Snapshot;
    const auto tie = std::ranges::find(thread.records, Record{Tag::Tied, {cell.address()}});
    if (thread.has({Tag::Guarded, {cell.address()}})) {
      abort(peer, cell, false);
    } else if (has_written && (is_snapshot || tie != thread.records.end())) {
      abort(peer, cell, true);
    } else if (tie != thread.records.end()) {
      tie->tag = Tag::Stale;
    } else if (is_snapshot && find_entry(transaction.old_values, cell) == nullptr &&
               is_in_snapshot(thread, transaction, cell.object)) {
      insert_entry(transaction.old_values,
                   {cell, variable, variable == ir::no_index ? 0 : space_.read(cell.address())});
    }
  }
  close_peers();
}

/// The peers must be open.
void Machine::abort(const Peer& peer, Cell cell, bool has_written) {
  Thread& thread = *peer.thread;
  if (!thread.transaction) return;
  tell({.what = Event::What::Aborts, .cell = cell, .before = has_written ? 1U : 0U, .after = peer.address});
  // As tombstones they are no leak.
  for (const Address object : thread.transaction->made) space_.erase(object);
  thread.stack = std::move(thread.transaction->start);
  thread.calls = thread.transaction->calls;
  thread.transaction.reset();
  std::erase_if(thread.records, [](const Record& record) { return record.tag != Tag::Holds; });
  for (const Peer& other : peers_) dependencies::forget_attempt(other.thread->records, peer.address);
}

/// Whether a snapshot can get to an object. If it kept the old values of others too, a thread that goes on
/// making objects would make it grow without end.
bool Machine::is_in_snapshot(const Thread& thread, const Transaction& transaction, Address object) {
  if (object == 0) return true;
  const Words held = codec_.pack(thread).pointers();
  std::vector<Address> pending(held.begin(), held.end());
  const auto follow = [&](Index variable, Cell cell) {
    if (!program_.variables[variable].type.is_pointer() ||
        !system_.tables.usage(location_of(variable, cell)).transactional)
      return;
    const Entry* const old = find_entry(transaction.old_values, cell);
    pending.push_back(old != nullptr ? old->value : space_.peek(cell.address()));
  };
  system_.for_each_global(follow);
  std::unordered_set<Address> seen{0};
  while (!pending.empty() && !seen.contains(object)) {
    const Address next = pending.back();
    pending.pop_back();
    if (seen.insert(next).second)
      system_.for_each_cell(next, space_.peek(next), space_.size_of(next), follow);
  }
  return seen.contains(object);
}

}  // namespace heddle
