// Transactions as they really run. Each write aborts, there and then, those that it conflicts with.

#include <algorithm>
#include <span>
#include <unordered_set>

#include "checker/semantics/transactions/dependencies.hpp"
#include "checker/semantics/transactions/transactional.hpp"

namespace heddle::transactions {
namespace {

/// At statement granularity the thread stands before the Statement that leads to it.
bool is_at_retry(const Thread& thread) {
  const Site* site = thread.stack.frames.back().site;
  return (site->op == ir::Op::Statement ? site + 1 : site)->op == ir::Op::Retry;
}

class Optimistic final : public Transactional {
 public:
  using Transactional::Transactional;

  void before_write(Index variable, Cell cell) override {
    if (step_.now().is_private || step_.self() == 0 || !step_.system().features->interrupt_threads) return;
    if (variable != ir::no_index && !is_transactional(variable, cell)) return;
    for_each_peer([&](const Peer& peer) {
      Transaction& transaction = *transaction_of(*peer.thread);
      std::vector<Record>& records = peer.thread->records;
      const bool has_written = find_entry(transaction.writes, cell) != nullptr ||
                               (cell.object != 0 && find_entry(transaction.writes, {cell.object}) != nullptr);
      const bool is_snapshot = transaction.form == ir::Form::Snapshot;
      const auto tie = std::ranges::find(records, Record{Tied, {cell.address()}});
      const bool waits = tie != records.end() && is_at_retry(*peer.thread) && transaction.checkpoints.empty();
      if (waits || peer.thread->has({Guarded, {cell.address()}})) {
        abort(peer, cell, false);
      } else if (has_written && (is_snapshot || tie != records.end())) {
        abort(peer, cell, true);
      } else if (tie != records.end()) {
        tie->tag = Stale;
      } else if (is_snapshot && find_entry(transaction.old_values, cell) == nullptr &&
                 may_matter_to(*peer.thread, variable, cell) && is_in_snapshot(*peer.thread, cell.object)) {
        insert_entry(transaction.old_values,
                     {cell, variable, variable == ir::no_index ? 0 : space_.read(cell.address())});
      }
    });
  }

 protected:
  [[nodiscard]] ir::Mover mover_of_begin(ir::Form form) const override {
    return form == ir::Form::Snapshot ? ir::Mover::Other : ir::Mover::Local;
  }

  void begin(Transaction& transaction) override {
    transaction.start = thread_.stack;
    transaction.start_words = thread_.words;
    if (transaction.form == ir::Form::Snapshot && tracks_dependencies(program_))
      for_each_peer(
          [&](const Peer& peer) { dependencies::see_snapshot(peer.thread->records, step_.self()); });
  }

  Flow read(Transaction& transaction, const Site& site, Cell cell) override {
    const Address address = cell.address();
    const Word committed = space_.read(address);
    const Entry* const old = find_entry(transaction.old_values, cell);
    const Entry read{cell, site.id, old != nullptr ? old->value : committed};
    step_.slot(site.out) = read.value;
    step_.tell({.what = Event::What::Read,
                .variable = site.id,
                .cell = cell,
                .before = read.value,
                .after = committed});

    // Nobody can overwrite a private location while the transaction lasts.
    if (!step_.now().is_private &&
        (transaction.form == ir::Form::Plain || transaction.form == ir::Form::NoWar)) {
      if (transaction.guards_reads()) {
        thread_.add({Guarded, {address}});
      } else if (!thread_.has({Stale, {address}})) {
        thread_.add({Tied, {address}});
      }
    }
    if (tracks_dependencies(program_)) {
      const bool in_snapshot = transaction.form == ir::Form::Snapshot;
      dependencies::read(thread_.records, address, in_snapshot);
      for_each_peer([&](const Peer& peer) {
        dependencies::see_read(peer.thread->records, step_.self(), address, in_snapshot);
      });
    } else if (program_.mode == ir::Mode::Serial && std::ranges::count(transaction.seen, read) == 0) {
      insert_entry(transaction.seen, read);
    }
    return Flow::Next;
  }

  Flow write_outdated(const Entry& write, Word /*size*/, Address outdated) override {
    for_each_peer([&](const Peer& peer) {
      if (peer.thread == &thread_) abort(peer, {write.cell.object, outdated - write.cell.object}, true);
    });
    step_.now().in_statement = false;
    return Flow::Stop;
  }

  Flow commit(Transaction& open) override {
    if (open.is_rolled_back) {
      forget_transaction(thread_);
      if (tracks_dependencies(program_))
        for_each_peer(
            [&](const Peer& peer) { dependencies::forget_attempt(peer.thread->records, step_.self()); });
      return Flow::Next;
    }
    const std::optional transaction = leave(open);
    if (!transaction || justify_reads(*transaction) == Flow::Fault) return Flow::Fault;
    const bool closes_cycle = tracks_dependencies(program_) && order_commit(*transaction);
    write_back(*transaction);
    return closes_cycle ? step_.fail(fault_of(Objection::Cycle)) : Flow::Next;
  }

 private:
  /// A thread with an open transaction. It may be the one that is running.
  struct Peer {
    Address address = 0;
    Thread* thread = nullptr;
  };

  /// Unpacks the threads that are in a transaction, lets `change` change each, and packs them again.
  template <class Change>
  void for_each_peer(Change change) {
    System& system = step_.system();
    peers_.clear();
    const State& state = space_.whole();
    system.for_each_thread(state, [&](Address thread) {
      if (thread == step_.self() || state[thread] == ended_thread) return;
      const Chunk chunk = system.chunk(state, thread);
      if (chunk.has_view() && chunk.status() != Status::Cut) peers_.push_back({thread});
    });
    const std::size_t others = peers_.size();
    if (unpacked_.size() < others) unpacked_.resize(others);
    for (std::size_t i = 0; i < others; ++i) {
      peers_[i].thread = &unpacked_[i];
      step_.codec().unpack(system.chunk(state, peers_[i].address), unpacked_[i]);
    }
    if (transaction_of(thread_) != nullptr) peers_.push_back({step_.self(), &thread_});
    for (const Peer& peer : peers_) change(peer);
    for (const Peer& peer : std::span(peers_).first(others)) {
      const Chunk chunk = step_.codec().pack(*peer.thread);
      if (std::ranges::equal(chunk.words(), system.chunk(state, peer.address).words())) continue;
      space_.write(peer.address, system.intern(chunk), Content::Bookkeeping);
      if (space_.source_length() > system.first_object) step_.now().flags |= Path::reshapes;
    }
  }

  /// Only within `for_each_peer`.
  void abort(const Peer& peer, Cell cell, bool has_written) {
    Transaction& transaction = *transaction_of(*peer.thread);
    step_.tell(
        {.what = Event::What::Aborts, .cell = cell, .before = has_written ? 1U : 0U, .after = peer.address});
    // Its new objects are deleted, so that they do not count as leaks.
    for (const Address object : transaction.made) space_.erase(object);
    peer.thread->stack = std::move(transaction.start);
    peer.thread->words = std::move(transaction.start_words);
    forget_transaction(*peer.thread);
    for (const Peer& other : peers_) dependencies::forget_attempt(other.thread->records, peer.address);
  }

  [[nodiscard]] bool is_transactional(Index variable, Cell cell) const {
    return step_.system().tables.usage(step_.system().location_of(variable, cell)).transactional;
  }

  /// The old value of a global that a thread never names would only multiply the states.
  [[nodiscard]] bool may_matter_to(const Thread& thread, Index variable, Cell cell) const {
    return cell.object != 0 ||
           step_.system().tables.may_touch(thread.role, step_.system().location_of(variable, cell));
  }

  /// Whether a thread's snapshot can get to an object. If it kept the old values of others too, a thread that
  /// goes on making objects would make it grow without end.
  bool is_in_snapshot(const Thread& thread, Address object) {
    if (object == 0) return true;
    std::vector<Address> pending;
    const auto reach = [&](Word word) {
      step_.system().values.for_each_pointer(word, [&](Word pointer) { pending.emplace_back(pointer); });
    };
    std::ranges::for_each(step_.codec().pack(thread).pointers(), reach);
    const auto follow = [&](Index variable, Cell cell) {
      if (!program_.variables[variable].type.holds_pointers() || !is_transactional(variable, cell) ||
          !may_matter_to(thread, variable, cell))
        return;
      const Entry* const old = find_entry(transaction_of(thread)->old_values, cell);
      reach(old != nullptr ? old->value : space_.peek(cell.address()));
    };
    step_.system().for_each_global(follow);
    std::unordered_set<Address> seen{0};
    while (!pending.empty() && !seen.contains(object)) {
      const Address next = pending.back();
      pending.pop_back();
      if (seen.insert(next).second)
        step_.system().for_each_cell(next, space_.peek(next), space_.size_of(next), follow);
    }
    return seen.contains(object);
  }

  /// Each read must still be the committed value, or one that the abstraction allows.
  Flow justify_reads(const Transaction& transaction) {
    for (const Entry& read : transaction.seen) {
      const bool exists = read.cell.object == 0 || (space_.read(read.cell.object) & Header::deleted) == 0;
      if (exists && space_.read(read.cell.address()) == read.value) continue;
      if (predicates().is_declared(read.variable) && predicates().allows(space_.whole(), read)) continue;
      return step_.fail(predicates().take_fault().value_or(fault_of(Objection::StaleRead, read)));
    }
    return Flow::Next;
  }

  /// Tells the open transactions of a commit, and says whether it closes a cycle.
  bool order_commit(const Transaction& transaction) {
    std::vector<Address> written;
    for (const Entry& write : transaction.writes) {
      if (write.variable != ir::no_index) {
        written.push_back(write.cell.address());
      } else {
        const Address object = write.cell.object;
        step_.system().for_each_cell(
            object, space_.read(object), space_.size_of(object),
            [&](Index /*variable*/, Cell cell) { written.push_back(cell.address()); });
      }
    }
    const dependencies::Commit commit(step_.self(), thread_.records, std::move(written));
    for_each_peer([&](const Peer& peer) {
      commit.tell(peer.thread->records, transaction_of(*peer.thread)->form == ir::Form::Snapshot);
    });
    return commit.closes_cycle();
  }

  std::vector<Peer> peers_;
  std::vector<Thread> unpacked_;
};

}  // namespace

std::unique_ptr<Extension> make_optimistic(StepContext& context) {
  return std::make_unique<Optimistic>(context);
}

}  // namespace heddle::transactions
