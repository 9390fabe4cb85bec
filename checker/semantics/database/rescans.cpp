// The part of `StatementRun` for the plans of `sql::Rescan`. All runs of the subquery come first, and decide
// which outer rows match. The statement's own query then takes those.
#include <algorithm>
#include <utility>

#include "checker/semantics/database/statement.hpp"

namespace heddle::database {

bool StatementRun::rescans(Index query) {
  return std::ranges::count(cursor().outer_rows, query, &OuterRow::query) > 0;
}

void StatementRun::choose_plan(Index query) {
  const std::optional<sql::Rescan>& rescan = schema_.queries[query].rescan;
  if (!rescan || server_.is_scripted || server_.runs_alone()) return;
  const sql::Source& outer = schema_.sources[rescan->outer];
  std::vector<OuterRow> rows;
  session_.for_each_row(server_.rows(), outer.table, [&](RowId /*id*/, const Row& row) {
    evaluator_.load(outer.first, row);
    if (evaluator_.holds(rescan->filter)) rows.push_back({query, row});
  });
  settle(rows);
  if (rows.size() > 1 && server_.choose(2) == 1)
    cursor().outer_rows.insert(cursor().outer_rows.end(), rows.begin(), rows.end());
}

Value StatementRun::subject_of(const sql::Rescan& rescan, const OuterRow& row) {
  evaluator_.load(schema_.sources[rescan.outer].first, row.values);
  return evaluator_.value(rescan.subject);
}

// A run gives the same as the last unless that has skipped a row, or an outer row has been written since. So
// the rows that miss need no run of their own: a row that some run has left out may have had its turn then.
bool StatementRun::visit_outer_row(Index query, const sql::Rescan& rescan, const Row& given) {
  using enum OuterRow::Stage;
  const bool has_skipped = std::exchange(cursor().has_skipped, false);
  std::vector<std::pair<OuterRow*, OuterRow::Stage>> turns;
  for (OuterRow& row : cursor().outer_rows) {
    if (row.query != query || !row.is_open()) continue;
    const Value subject = subject_of(rescan, row);
    if (subject == sql::null || !has(given, subject)) {
      row.stage = Outside;
      if (has_skipped) turns.emplace_back(&row, Misses);
    } else if (row.stage == Outside && server_.choose(2) == 1) {
      row.stage = Misses;
    } else if (has_skipped || rescan.meets_writes) {
      turns.emplace_back(&row, Matches);
    } else {
      row.stage = Matches;
    }
  }
  if (turns.empty()) return false;
  const auto [visited, verdict] = turns[server_.choose(turns.size())];
  visited->stage = verdict;
  const auto is_left = [&](OuterRow::Stage stage) {
    return std::ranges::any_of(cursor().outer_rows,
                               [&](const OuterRow& row) { return row.query == query && row.stage == stage; });
  };
  return is_left(Fresh) || (is_left(Outside) && server_.choose(2) == 1);
}

bool StatementRun::run_again(Index query, Row& given) {
  const std::optional<sql::Rescan>& rescan = schema_.queries[query].rescan;
  if (!rescan || !rescans(query)) return false;
  if (visit_outer_row(query, *rescan, given)) {
    if (server_.tells()) server_.tell({.kind = Happening::Kind::Rescans});
    start_locking(query);
    return true;
  }
  given.clear();
  for (OuterRow& row : cursor().outer_rows) {
    if (row.query != query) continue;
    if (row.is_open()) row.stage = OuterRow::Stage::Misses;
    if (row.stage == OuterRow::Stage::Matches) include(given, subject_of(*rescan, row));
  }
  return false;
}

}  // namespace heddle::database
