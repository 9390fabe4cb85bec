// The part of `StatementRun` that locks the rows of a query one by one: for FOR UPDATE, FOR SHARE, UPDATE and
// DELETE.
#include <algorithm>
#include <utility>

#include "checker/semantics/database/statement.hpp"
#include "checker/semantics/database/transaction.hpp"

namespace heddle::database {
namespace {

/// The first of a query's tables from `part` on that it locks, or else their number.
Index locked_part(const sql::Database& schema, const sql::Query& query, Index part) {
  while (part < query.sources.size() && !schema.sources[query.sources[part]].is_locked) ++part;
  return part;
}

/// The values of one of a query's tables in a candidate.
std::span<Value> part_of(const sql::Database& schema, const sql::Source& source, Candidate& candidate) {
  const Index first = schema.sources[schema.queries[source.query].sources.front()].first;
  return std::span(candidate.values)
      .subspan(source.first - first, schema.tables[source.table].columns.size());
}

}  // namespace

void StatementRun::start_locking(Index query) {
  cursor().query = query;
  if (evaluator_.limit_of(schema_.queries[query]) > 0)
    cursor().candidates = evaluator_.candidates(schema_.queries[query], cursor().reads);
  next_candidate();
}

/// A script cannot force the order of rows that tie, so the path ends where that order would matter.
void StatementRun::require_forced_order(std::size_t wanted) {
  const sql::Query& query = schema_.queries[cursor().query];
  std::size_t tied = 0;
  std::size_t held = 0;
  for (const Candidate& candidate : cursor().candidates) {
    if (candidate.order != cursor().candidates.front().order) break;
    const RowLock lock{candidate.rows[cursor().part], query.lock == sql::Query::Lock::Update};
    ++tied;
    held += lock.row < own_row && is_barred_by({lock}, server_.locks(), session_.locks) ? 1 : 0;
  }
  const bool skips = query.wait == sql::Query::Wait::Skips;
  if (tied - (skips ? held : 0) > wanted || (!skips && held != 0 && held != tied)) throw Abandoned(Flow::Cut);
}

void StatementRun::next_candidate() {
  if (cursor().candidates.empty()) {
    end_locking(nullptr);
    return;
  }
  const sql::Query& query = schema_.queries[cursor().query];
  cursor().stage = Cursor::Stage::Lock;
  cursor().part = locked_part(schema_, query, 0);
  cursor().has_changed = cursor().has_changed_joining = false;
  if (server_.is_scripted && !server_.runs_alone())
    require_forced_order(evaluator_.limit_of(query) - cursor().results.size());
  pick_candidate();
  if (statement_->kind != sql::Statement::Kind::Update || cursor().query != statement_->query) return;
  cursor().proposed = assigned(cursor().candidates.front().values);
  cursor().error = violation_by(cursor().proposed);
}

void StatementRun::lock_candidate() {
  const sql::Query& query = schema_.queries[cursor().query];
  const sql::Source& source = schema_.sources[query.sources[cursor().part]];
  const RowId row = cursor().candidates.front().rows[cursor().part];
  const bool has_changed = row == no_row || (row < own_row && session_.version_of(row) != nullptr);
  if (has_changed && !is_read_committed()) {
    fail(server_, sql::Error::SerializationFailure);
    return;
  }

  if (row < own_row) {
    const RowLock lock{row, query.lock == sql::Query::Lock::Update};
    const bool is_held = is_barred_by({lock}, server_.locks(), session_.locks);
    if (is_held && query.wait == sql::Query::Wait::Refuses) {
      fail(server_, sql::Error::LockNotAvailable);
      return;
    }
    if (server_.tells() && (cursor().query != statement_->query || statement_->table == ir::no_index))
      server_.tell({.kind = is_held ? Happening::Kind::Skips : Happening::Kind::Locks,
                    .change = {source.table, newest(row)}});
    if (is_held) {
      cursor().has_skipped = rescans(cursor().query);
      next_row();
      return;
    }
    lock_row(server_, lock);
  }
  if (has_changed && !take_newest(source, row)) {
    next_row();
    return;
  }
  const Index next = locked_part(schema_, query, cursor().part + 1);
  if (next == query.sources.size()) {
    accept_candidate();
    return;
  }
  cursor().part = next;
}

/// Puts the newest version of a row into the first candidate. False if the row is deleted.
bool StatementRun::take_newest(const sql::Source& source, RowId row) {
  const std::span<Value> values = part_of(schema_, source, cursor().candidates.front());
  const TableRow seen{source.table, {values.begin(), values.end()}};
  if (server_.seeks_cycles()) {
    include(cursor().rechecked, seen);
    for (const Version& version : session_.versions) {
      if (version.row == row && version.table == seen.table && version.seen == seen.values)
        unite(session_.placement.before, version.writers);
    }
  }
  if (server_.tells()) {
    server_.tell({.kind = Happening::Kind::Rechecks,
                  .change = {seen.table, seen.values, row == no_row ? Row{} : newest(row)}});
  }
  if (row == no_row) return false;
  std::ranges::copy(newest(row), values.begin());
  cursor().has_changed = true;
  for (const Index column : source.joining)
    cursor().has_changed_joining |= values[column] != seen.values[column];
  return true;
}

/// The query depends on what it had seen of the rows that it has tested again.
void StatementRun::note_old_versions() {
  for (const Read& read : cursor().reads) server_.note(read);
}

// A plan that joins keeps the partner that the old version had, or its lack of one. So a semi-join may fail
// although the new version has another partner, and an anti-join may pass although it has one.
bool StatementRun::pass_again(std::span<const sql::Expression> conditions) {
  return std::ranges::all_of(conditions, [&](const sql::Expression& condition) {
    const bool holds = evaluator_.value(condition) == 1;
    const bool depends_on_plan =
        cursor().has_changed_joining && (holds ? condition.is_semi_join() : condition.is_anti_join());
    if (!depends_on_plan || server_.choose_result(2) == 0) return holds;
    note_old_versions();
    return !holds;
  });
}

/// All its rows are locked.
void StatementRun::accept_candidate() {
  const sql::Query& query = schema_.queries[cursor().query];
  const Candidate& candidate = cursor().candidates.front();
  const sql::Source& first = schema_.sources[query.sources.front()];
  evaluator_.load(first.first, candidate.values);
  if (cursor().has_changed) {
    const auto passes = [&](Index source) { return pass_again(schema_.sources[source].filter); };
    if (!std::ranges::all_of(query.sources, passes) || !pass_again(query.late)) {
      next_row();
      return;
    }
    // The row keeps the place among the others that its old version had, so that version has been read too.
    if (server_.seeks_cycles() && cursor().candidates.size() + cursor().results.size() > 1 &&
        evaluator_.sort_key(query) != candidate.order)
      note_old_versions();
  }

  if (cursor().query == statement_->query && statement_->kind != sql::Statement::Kind::Insert &&
      statement_->table != ir::no_index) {
    if (cursor().has_changed && statement_->kind == sql::Statement::Kind::Update) {
      cursor().proposed = assigned(candidate.values);
      if (const sql::Error error = violation_by(cursor().proposed); error != sql::Error::None) {
        fail(server_, error);
        return;
      }
    }
    start_replacing(candidate.rows.front(), candidate.values);
    return;
  }

  std::vector<ResultRow>& results = cursor().results;
  ResultRow result{candidate.order, evaluator_.values(query.outputs)};
  results.insert(std::ranges::upper_bound(results, result), result);
  if (query.stops_early) server_.note_newest({Read::Kind::OneRow, first.table, candidate.values});
  if (results.size() == evaluator_.limit_of(query)) {
    end_locking(&result.order);
    return;
  }
  next_row();
}

/// `last_order` is that of the last row, if the query has reached its limit.
void StatementRun::end_locking(const Row* last_order) {
  const bool stops = last_order != nullptr && schema_.queries[cursor().query].stops_early;
  for (Read& read : cursor().reads) {
    if (stops) read.bound = *last_order;
    if (!stops || !read.bound.empty()) server_.note(read, cursor().rechecked);
  }
  cursor().reads.clear();
  cursor().rechecked.clear();
  cursor().candidates.clear();
  cursor().query = cursor().part = 0;
  cursor().has_changed = cursor().has_changed_joining = false;
  end_query();
}

}  // namespace heddle::database
