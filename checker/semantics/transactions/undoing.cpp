// The part of `Transactional` for `retry`, `orelse` and `rollback`. The abstract program has none of them.

#include <algorithm>
#include <ranges>
#include <utility>

#include "checker/semantics/transactions/transactional.hpp"

namespace heddle::transactions {

Flow Transactional::try_branch(const Site& site, Transaction& transaction) {
  transaction.checkpoints.push_back({.stack = thread_.stack,
                                     .writes = transaction.writes,
                                     .depth = transaction.depth,
                                     .relaxed_blocks = transaction.relaxed_blocks,
                                     .made = static_cast<Word>(transaction.made.size())});
  step_.slot(site.out) = Word{std::exchange(transaction.has_retried, false)};
  return Flow::Next;
}

// With no `orelse` left, the transaction stays open. A write of what it has read then aborts it, and so wakes
// the thread.
Flow Transactional::retry(Transaction& transaction) {
  if (transaction.checkpoints.empty()) {
    const auto stale = std::ranges::find(thread_.records, Word{Stale}, &Record::tag);
    if (stale == thread_.records.end()) return step_.block();
    return write_outdated({}, 1, stale->cells[0]);
  }
  step_.tell({.what = Event::What::Retries});
  Checkpoint checkpoint = std::move(transaction.checkpoints.back());
  transaction.checkpoints.pop_back();
  drop_objects(transaction, checkpoint.made);
  transaction.writes = std::move(checkpoint.writes);
  transaction.depth = checkpoint.depth;
  transaction.relaxed_blocks = checkpoint.relaxed_blocks;
  transaction.has_retried = true;
  return step_.resume(checkpoint.stack);
}

// The thread runs the outermost Begin again, and goes from there to a Commit with nothing to do.
Flow Transactional::roll_back(Transaction& transaction) {
  step_.tell({.what = Event::What::RollsBack});
  drop_objects(transaction, 0);
  transaction.writes.clear();
  transaction.checkpoints.clear();
  transaction.depth = transaction.relaxed_blocks = 0;
  transaction.is_rolled_back = true;
  std::erase_if(thread_.records,
                [](const Record& record) { return record.tag >= Guarded && record.tag <= Owed; });
  return step_.resume(transaction.start);
}

/// They are deleted, so that they do not count as leaks.
void Transactional::drop_objects(Transaction& transaction, std::size_t kept) {
  for (const Address object : transaction.made | std::views::drop(kept)) space_.erase(object);
  transaction.made.resize(kept);
  step_.now().flags |= Path::reshapes;
}

}  // namespace heddle::transactions
