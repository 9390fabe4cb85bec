#pragma once

#include <algorithm>
#include <any>
#include <vector>

#include "checker/machine/thread.hpp"

namespace heddle::transactions {

/// The tags of the records that last as long as a transaction.
enum Tag : Word {
  // What it has read and not released:
  Guarded = Record::holds + 1,  ///< A plain read: any write of the cell by another thread aborts it.
  Tied,                         ///< A `!WAR` read: such a write aborts it only if it writes the cell too.
  Stale,                        ///< A `!WAR` read of a cell that has since been overwritten.
  Owed,  ///< In the abstract program: a stale read, which the path must yet release or else be dropped.
  // Its place among other transactions; see dependencies.hpp.
  Read,
  PrecedesRead,
  PrecedesWrite,
  PrecedesThread,
  PrecedesAttempt,
};

/// What a `retry` puts back, to go on with an `orelse`.
struct Checkpoint {
  Stack stack;
  std::vector<Entry> writes;
  Word depth = 0;
  Word relaxed_blocks = 0;
  Word made = 0;  ///< How many objects there were.
};

/// An attempt at a transaction: the view of its thread. Its reads are among the thread's records.
struct Transaction {
  ir::Form form = ir::Form::Plain;
  Word depth = 1;           ///< Nested transactions are part of it.
  Word relaxed_blocks = 0;  ///< Open `!WAR` blocks.
  Stack start;              ///< An abort puts the thread back to this stack and these words.
  std::vector<Word> start_words;
  std::vector<Entry> writes;      ///< Buffered. One of a header deletes the object.
  std::vector<Entry> old_values;  ///< Of a snapshot: what overwritten locations held at its start.
  std::vector<Entry> seen;        ///< What it has read, if its commit must justify that by the abstraction.
  std::vector<Address> made;      ///< With `leaks = report`: its new objects.

  std::vector<Checkpoint> checkpoints;  ///< The innermost is last.
  bool has_retried = false;             ///< Until the Try that it has come back to.
  bool is_rolled_back = false;          ///< Until the Commit, which then does nothing.

  /// Whether a read that it makes now is `Guarded`.
  [[nodiscard]] bool guards_reads() const { return form == ir::Form::Plain && relaxed_blocks == 0; }
};

/// Null if the thread is in none.
[[nodiscard]] inline Transaction* transaction_of(Thread& thread) {
  return std::any_cast<Transaction>(&thread.view);
}
[[nodiscard]] inline const Transaction* transaction_of(const Thread& thread) {
  return std::any_cast<Transaction>(&thread.view);
}

/// Takes the thread out of its transaction, and drops all records but those of locks.
inline void forget_transaction(Thread& thread) {
  thread.view.reset();
  std::erase_if(thread.records, [](const Record& record) { return record.tag != Record::holds; });
}

[[nodiscard]] inline const Entry* find_entry(const std::vector<Entry>& log, Cell cell) {
  const auto found = std::ranges::find(log, cell, &Entry::cell);
  return found == log.end() ? nullptr : &*found;
}

/// Globals come first and in order, so that the order of arrival makes few states differ.
inline void insert_entry(std::vector<Entry>& log, const Entry& entry) {
  const auto comes_later = [&](const Entry& other) {
    return entry.cell.object == 0 && (other.cell.object != 0 || other.cell.offset > entry.cell.offset);
  };
  log.insert(std::ranges::find_if(log, comes_later), entry);
}

}  // namespace heddle::transactions
