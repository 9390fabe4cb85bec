// The course of a statement: its start, its waits, the order of its queries, and its end.
#include "checker/semantics/database/statement.hpp"

#include <algorithm>
#include <utility>

#include "checker/semantics/database/transaction.hpp"

namespace heddle::database {

bool StatementRun::act(const Site& site) {
  site_ = &site;
  statement_ = &schema_.statements[site.id];
  result_ = 0;
  evaluator_.registers.resize(statement_->registers);
  for (Index i = 0; i < statement_->arguments; ++i)
    evaluator_.registers[i] = server_.step.number(site.instruction->in[i]);
  if (!session_.cursor) {
    start(site.id);
  } else if (!go_on()) {
    return false;
  }
  if (server_.tells() && session_.cursor) tell_wait(want_of(schema_, session_));
  return true;
}

/// The rows change only at the commit.
void StatementRun::touch_tables() {
  ranges_.clear();
  server_.classes().add(*statement_, evaluator_.registers, ranges_);
  for (const por::RowClasses::Range& range : ranges_) {
    for (Index i = 0; i < range.count; ++i) server_.touch(range.first + i, !range.holds_rows);
  }
}

void StatementRun::start(Index index) {
  Standing& standing = session_.standing;
  if (standing.phase == Phase::Idle) standing = {.phase = Phase::Open, .is_implicit = true};
  evaluator_.lists = &session_.cursor.emplace(Cursor{index}).lists;
  if (server_.tells()) {
    const Value* const first = evaluator_.registers.begin();
    server_.tell({.kind = Happening::Kind::Starts, .values = {first, first + statement_->arguments}});
  }
  static_cast<void>(evaluator_.values(statement_->folded));
  if (server_.is_scripted) {
    cursor().ticket = static_cast<Word>(std::ranges::count_if(
        server_.peers(), [](const Peer& peer) { return peer.session.cursor.has_value(); }));
  }
  // With a snapshot from before, to find the rows is no action that another thread could notice.
  could_fail_ = !standing.has_snapshot || !statement_->locks();
  if (could_fail_ && fails_harmlessly(server_)) return;
  if (!standing.has_snapshot) {
    touch_tables();
    take_snapshot(server_);
  }
  standing.is_writer =
      standing.is_writer || (standing.is_serializable() && statement_->table != ir::no_index);
  run_queries();
}

bool StatementRun::go_on() {
  evaluator_.lists = &cursor().lists;
  could_fail_ = true;
  touch_tables();
  if (fails_harmlessly(server_)) return true;
  if (const Want want = want_of(schema_, session_); is_barred_by(want, server_.locks(), session_.locks))
    return wait(want);
  if (cursor().error != sql::Error::None) {
    fail(server_, cursor().error);
    return true;
  }
  switch (cursor().stage) {
    case Cursor::Stage::Lock: lock_candidate(); break;
    case Cursor::Stage::Serial: take_serial(); break;
    case Cursor::Stage::Look: look(); break;
    case Cursor::Stage::Found: update_found(); break;
    case Cursor::Stage::Take: take_key(); break;
    case Cursor::Stage::Finish: finish(); break;
    case Cursor::Stage::Commit: {
      std::vector<ResultRow> results = std::move(cursor().results);
      const Word count = cursor().count;
      commit(server_);
      deliver(std::move(results), count);
    }
  }
  return true;
}

bool StatementRun::wait(const Want& want) {
  // No cycle is possible unless two transactions hold something.
  if (const Locks& all = server_.locks(); all.rows.size() + all.keys.size() > 1) {
    std::vector<const Session*> sessions{&session_};
    for (const Peer& peer : server_.peers()) sessions.push_back(&peer.session);
    if (!deadlock_at(schema_, sessions, 0).empty()) {
      fail(server_, sql::Error::DeadlockDetected);
      return true;
    }
  }
  if (server_.tells()) tell_wait(want);
  return false;
}

void StatementRun::tell_wait(const Want& want) {
  if (!is_barred_by(want, server_.locks(), session_.locks)) return;
  Happening waits{.kind = Happening::Kind::Waits, .want = want};
  if (want.lock.row != no_row) waits.change = {server_.rows()[want.lock.row].table, newest(want.lock.row)};
  for (const Peer& peer : server_.peers()) {
    if (is_barred_by(want, peer.session.locks)) waits.holders.push_back(peer.thread);
  }
  server_.tell(std::move(waits));
}

/// Runs the prelude and then the statement's own query, up to the first that locks.
void StatementRun::run_queries() {
  while (cursor().lists.size() < statement_->prelude.size()) {
    const Index index = statement_->prelude[cursor().lists.size()];
    if (schema_.queries[index].lock != sql::Query::Lock::None) {
      choose_plan(index);
      start_locking(index);
      return;
    }
    Row list = first_column(evaluator_.results(schema_.queries[index]));
    cursor().lists.push_back(std::move(list));
  }
  if (statement_->query != ir::no_index) {
    const sql::Query& query = schema_.queries[statement_->query];
    if (query.lock != sql::Query::Lock::None) {
      start_locking(statement_->query);
      return;
    }
    cursor().results = evaluator_.results(query);
  }
  end_query();
}

/// The cursor has the results of the query that was run last.
void StatementRun::end_query() {
  if (cursor().lists.size() < statement_->prelude.size()) {
    Row list = first_column(std::exchange(cursor().results, {}));
    if (run_again(statement_->prelude[cursor().lists.size()], list)) return;
    cursor().lists.push_back(std::move(list));
    run_queries();
  } else if (statement_->kind == sql::Statement::Kind::Insert) {
    start_inserting(std::exchange(cursor().results, {}));
  } else {
    finish();
  }
}

void StatementRun::pick_candidate() {
  std::vector<Candidate>& all = cursor().candidates;
  const auto tied =
      std::ranges::find_if(all, [&](const Candidate& each) { return each.order != all.front().order; });
  const auto count = static_cast<std::size_t>(tied - all.begin());
  const bool takes_serial = std::ranges::count(all.front().values, sql::next_serial) > 0;
  const auto picked = all.begin() + static_cast<std::ptrdiff_t>(takes_serial && server_.runs_alone()
                                                                    ? server_.choose_result(count)
                                                                    : server_.choose_order(count));
  std::rotate(all.begin(), picked, picked + 1);
}

void StatementRun::finish() {
  if (!could_fail_ && session_.standing.is_serializable()) {
    cursor().stage = Cursor::Stage::Finish;
    return;
  }
  std::vector<Write>& writes = session_.writes;
  for (Write& write : cursor().writes) {
    if (write.row >= own_row && write.row != no_row) {
      writes[write.row ^ own_row].after = std::move(write.after);
    } else if (const auto same = std::ranges::find(writes, write.row, &Write::row);
               write.row != no_row && same != writes.end()) {
      same->after = std::move(write.after);
    } else {
      writes.push_back(std::move(write));
    }
  }
  std::erase_if(writes, [](const Write& write) { return write.row == no_row && write.after.empty(); });
  std::ranges::sort(writes);
  if (is_read_committed()) drop_snapshot(session_);

  std::vector<ResultRow> results = std::move(cursor().results);
  const Word count = cursor().count;
  if (server_.tells()) server_.tell({.kind = Happening::Kind::Gives, .results = results, .count = count});
  if (session_.standing.is_implicit && !session_.footprint.empty()) {
    cursor() = {.statement = cursor().statement,
                .stage = Cursor::Stage::Commit,
                .count = count,
                .results = std::move(results),
                .ticket = cursor().ticket};
    return;
  }
  if (session_.standing.is_implicit) commit(server_);
  session_.cursor.reset();
  deliver(std::move(results), count);
}

void StatementRun::deliver(std::vector<ResultRow> results, Word count) {
  using Gives = sql::Statement::Gives;
  const Gives gives = statement_->gives;
  if (gives == Gives::Count) result_ = count;
  if (gives == Gives::Nothing || gives == Gives::Count) return;
  if (gives != Gives::Rows && results.size() > 1) throw Objection(Problem::SeveralRows);
  const bool has_null = std::ranges::any_of(
      results, [](const ResultRow& row) { return std::ranges::count(row.values, sql::null) > 0; });
  if (gives == Gives::ValueOrDefault && (has_null || results.empty())) {
    result_ = server_.step.value(site_->instruction->in.back());
  } else if (has_null) {
    throw Objection(Problem::NullResult);
  } else if (gives == Gives::Rows) {
    session_.loops.push_back(std::move(results));
  } else if (results.empty()) {
    throw Objection(Problem::NoRow);
  } else {
    result_ = static_cast<Word>(results.front().values.front());
  }
}

}  // namespace heddle::database
