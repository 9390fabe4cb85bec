#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "checker/machine/heap.hpp"
#include "checker/semantics/database/archive.hpp"
#include "checker/semantics/database/rows.hpp"

// What a state holds of a database. Each thread has a `Session` in its chunk, and four words hold the rest.
// None of it names a thread, so equal threads stay interchangeable.
namespace heddle::database {

/// A set of positions in the `History`.
using Ghosts = WordList;

/// What is left of committed transactions that an open one may precede, and so may yet be on a cycle.
struct Ghost {
  std::vector<RowChange> changes;
  std::vector<Read> reads;

  static auto fields(auto& self) { return std::tie(self.changes, self.reads); }
  friend auto operator<=>(const Ghost&, const Ghost&) = default;
};

/// Only for `serial`.
using History = std::vector<Ghost>;

struct RowLock {
  RowId row = 0;
  bool is_exclusive = false;

  static auto fields(auto& self) { return std::tie(self.row, self.is_exclusive); }
  friend auto operator<=>(const RowLock&, const RowLock&) = default;
};

/// Those of one transaction, or of all together. Both lists are sorted.
struct Locks {
  std::vector<RowLock> rows;  ///< One for each holder.
  std::vector<Key> keys;      ///< Of the rows that an open transaction has inserted, changed or deleted.

  static auto fields(auto& self) { return std::tie(self.rows, self.keys); }
};

struct Counters {
  Word closing = 0;             ///< The `serializable` writers whose next action is their commit.
  Word waiting = 0;             ///< The transactions that wait for one of those before they start again.
  std::vector<Word> sequences;  ///< The last value of each that has been used.

  static auto fields(auto& self) { return std::tie(self.closing, self.waiting, self.sequences); }
};

/// A change that is not committed.
struct Write {
  RowId row = no_row;
  Index table = 0;
  Row after;

  static auto fields(auto& self) { return std::tie(self.row, self.table, self.after); }
  friend auto operator<=>(const Write&, const Write&) = default;
};

/// A row that others have inserted, changed or deleted since a snapshot was taken.
struct Version {
  RowId row = no_row;
  Index table = 0;
  Row seen;
  bool is_tainted = false;  ///< Only at `serializable`: a weaker transaction is among those others.
  Ghosts writers;           ///< Only for `serial`, at `read_committed`: the last of them.

  static auto fields(auto& self) {
    return std::tie(self.row, self.table, self.seen, self.is_tainted, self.writers);
  }
  friend auto operator<=>(const Version&, const Version&) = default;
};

/// A row for which the subquery of a `sql::Rescan` is run.
struct OuterRow {
  /// While it is `Outside`, it has no verdict yet, but some run has not given its value.
  enum class Stage : std::uint8_t { Fresh, Outside, Matches, Misses };

  Index query = 0;
  Row values;
  Stage stage = Stage::Fresh;

  [[nodiscard]] bool is_open() const { return stage <= Stage::Outside; }

  static auto fields(auto& self) { return std::tie(self.query, self.values, self.stage); }
  friend auto operator<=>(const OuterRow&, const OuterRow&) = default;
};

/// A statement that has begun and not ended.
struct Cursor {
  /// Its next action.
  enum class Stage : std::uint8_t {
    Lock,    ///< Of a row of the first candidate.
    Serial,  ///< A value for `proposed`.
    Look,    ///< Whether the first of `keys` is a conflict for ON CONFLICT.
    Found,   ///< The lock of `row`, for DO UPDATE.
    Take,    ///< The first of `keys`. After the last, `proposed` is written.
    Finish,  ///< Its end, if it has had no other action.
    Commit,  ///< Of the transaction that it is by itself.
  };

  Index statement = 0;
  Stage stage = Stage::Lock;
  Index query = 0;  ///< The one whose rows it is locking.
  Index part = 0;   ///< Which of that query's tables.
  Word count = 0;   ///< The rows that it has written.
  std::vector<Candidate> candidates;
  std::vector<ResultRow> results;
  Row proposed;
  sql::Error error = sql::Error::None;  ///< That `proposed` will give before any wait.
  RowId row = no_row;                   ///< That `proposed` replaces.
  bool has_changed = false;          ///< The first candidate since it was seen, or `row` since it was found.
  bool has_changed_joining = false;  ///< The first candidate, in one of `Source::joining`.
  WordList keys;
  std::vector<Key> taken;     ///< For `proposed`, and not held before.
  std::vector<Write> writes;  ///< The statement itself does not see them.
  std::vector<Row> lists;     ///< The results of its prelude so far.
  // Only if reads are kept. A locking query has read the newest version of each row that it has tested again,
  // so its predicates wait here until it is known which those are.
  std::vector<Read> reads;
  std::vector<TableRow> rechecked;  ///< As they were seen.
  Word ticket = 0;                  ///< With `ir::Semantics::whole_statements`, the lowest goes on first.
  // Only under a plan that runs a subquery for each outer row.
  std::vector<OuterRow> outer_rows;
  bool has_skipped = false;  ///< The current run has found a row locked.

  static auto fields(auto& self) {
    return std::tie(self.statement, self.stage, self.query, self.part, self.count, self.candidates,
                    self.results, self.proposed, self.error, self.row, self.has_changed,
                    self.has_changed_joining, self.keys, self.taken, self.writes, self.lists, self.reads,
                    self.rechecked, self.ticket, self.outer_rows, self.has_skipped);
  }
};

/// Where a transaction stands among the committed ones. Only for `serial`.
struct Placement {
  /// A change that its snapshot does not see. If it comes to read that, it precedes `reach`.
  struct Unseen {
    RowChange change;
    Row seen;  ///< Only at `read_committed`: what the snapshot has of that row.
    Ghosts reach;

    static auto fields(auto& self) { return std::tie(self.change, self.seen, self.reach); }
    friend auto operator<=>(const Unseen&, const Unseen&) = default;
  };

  Ghosts earlier;  ///< The last transaction of its thread. This outlasts a transaction.
  Ghosts before;   ///< Those whose changes it has read.
  Ghosts after;    ///< All that it precedes, also by way of other committed ones.
  Ghosts hidden;   ///< From its snapshot.
  std::vector<Unseen> unseen;

  static auto fields(auto& self) {
    return std::tie(self.earlier, self.before, self.after, self.hidden, self.unseen);
  }
};

/// What a `serializable` transaction knows of those that have committed since its snapshot. An *age* orders
/// commits and snapshots: a snapshot sees a commit that is older than it. Only that comparison is kept.
struct Overlaps {
  struct Missed {
    RowChange change;
    bool is_first = false;      ///< It replaces the version in the snapshot.
    bool is_pivot = false;      ///< Its transaction has missed one that committed earlier,
    bool is_old_pivot = false;  ///< and even before the snapshot.
    Word age = 0;

    static auto fields(auto& self) {
      return std::tie(self.change, self.is_first, self.is_pivot, self.is_old_pivot, self.age);
    }
  };

  /// A row that had changed since a reader's snapshot.
  struct Stale {
    RowId row = 0;
    bool is_tainted = false;

    static auto fields(auto& self) { return std::tie(self.row, self.is_tainted); }
    friend auto operator<=>(const Stale&, const Stale&) = default;
  };

  struct Reader {
    Read read;
    SmallList<Stale, 3> stale;
    Word horizon = 0;  ///< So many of `missed` have committed early enough to be dangerous with it.

    static auto fields(auto& self) { return std::tie(self.read, self.stale, self.horizon); }
    friend auto operator<=>(const Reader&, const Reader&) = default;
  };

  Word age = 0;                ///< Of the snapshot.
  std::vector<Missed> missed;  ///< Oldest first, and each once.
  std::vector<Reader> readers;
  std::vector<Key> sought;      ///< Those that it has looked for in vain, and then taken.
  std::vector<Key> rival_keys;  ///< Likewise, of the others.

  static auto fields(auto& self) {
    return std::tie(self.age, self.missed, self.readers, self.sought, self.rival_keys);
  }
};

enum class Phase : std::uint8_t {
  Idle,
  Open,
  Closing,  ///< Its next action is its commit.
  Aborted,  ///< It is rolled back, and its thread is on the way out of the block.
};

/// One word, which can be read without the rest.
struct Standing {
  Phase phase = Phase::Idle;
  sql::Level level = sql::Level::ReadCommitted;
  sql::Error error = sql::Error::None;  ///< Once it is aborted.
  bool is_implicit : 1 = false;         ///< It is one statement, outside any block.
  bool has_catch : 1 = false;
  bool has_snapshot : 1 = false;
  bool in_statement : 1 = false;
  bool has_locks : 1 = false;  ///< Or writes.
  // Only at `serializable`.
  bool is_writer : 1 = false;
  bool has_rival : 1 = false;  ///< A writer has committed since its snapshot.
  bool must_wait : 1 = false;  ///< Before it starts again.

  [[nodiscard]] bool is_serializable() const { return level == sql::Level::Serializable; }
  [[nodiscard]] bool is_open() const { return phase == Phase::Open || phase == Phase::Closing; }
};

struct Session {
  Standing standing;
  WordList footprint;  ///< The `por::RowClasses` that the end of the transaction writes.
  Locks locks;
  std::vector<Write> writes;
  std::vector<Version> versions;  ///< With the committed rows, they make its snapshot.
  std::optional<Cursor> cursor;
  std::vector<Read> reads;  ///< Only at `serializable`, or for `serial`.
  Placement placement;
  Overlaps overlaps;
  std::vector<std::vector<ResultRow>> loops;  ///< What each `for` over rows has left, the current row first.

  static auto fields(auto& self) {
    return std::tie(self.standing, self.footprint, self.locks, self.writes, self.versions, self.cursor,
                    self.reads, self.placement, self.overlaps, self.loops);
  }

  /// Null if the row has not changed since the snapshot. It must not be `no_row`.
  [[nodiscard]] const Version* version_of(RowId row) const {
    const auto found = std::ranges::find(versions, row, &Version::row);
    return found == versions.end() ? nullptr : &*found;
  }

  /// Calls `visit(id, values)` for each row of a table that the transaction sees.
  template <class Visit>
  void for_each_row(const Rows& committed, Index table, Visit visit) const {
    for (const TableRow& row : std::ranges::equal_range(committed, table, {}, &TableRow::table)) {
      const auto id = static_cast<RowId>(&row - committed.data());
      if (version_of(id) == nullptr && std::ranges::count(writes, id, &Write::row) == 0)
        visit(id, row.values);
    }
    for (const Version& version : versions) {
      if (version.table == table && !version.seen.empty()) visit(version.row, version.seen);
    }
    for (Word i = 0; i < writes.size(); ++i) {
      const Write& write = writes[i];
      if (write.table == table && !write.after.empty())
        visit(write.row != no_row ? write.row : own_row | i, write.after);
    }
  }
};

/// The session of another thread.
struct Peer {
  Address thread = 0;
  Session session;
};

// A thread's tail is empty, or holds the length of its session, the session, and the choices that the running
// instruction has made.

[[nodiscard]] inline Words session_words(Words tail) {
  return tail.empty() ? tail : tail.subspan(1, tail.front());
}

[[nodiscard]] inline Standing standing_in(Words tail) {
  Standing standing;
  restore(session_words(tail), standing);
  return standing;
}

inline void store_session(const Session& session, std::vector<Word>& tail) {
  archive(session, tail, 1);
  tail.front() = static_cast<Word>(tail.size() - 1);
  if (tail.front() == 0) tail.clear();
}

}  // namespace heddle::database
