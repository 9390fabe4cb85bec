#include "checker/semantics/database/evaluator.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "checker/semantics/database/server.hpp"
#include "frontend/ir/arithmetic.hpp"

namespace heddle::database {
namespace {

using sql::Expression;
using sql::null;

Stopped past_32_bits() { return Stopped(Stop::Size, "a `bigint` in SQL has gone past the limit of 32 bits"); }

Value compute(ir::Op op, Value a, Value b, sql::Width width = sql::Width::Integer) {
  if (a == null || b == null) return null;
  if (const std::optional result =
          ir::compute(op, static_cast<std::int32_t>(a), static_cast<std::int32_t>(b)))
    return *result;
  if (b == 0 && op != ir::Op::Negate) throw Objection(Problem::DivisionByZero);
  if (width == sql::Width::Integer) throw Objection(Problem::Overflow);
  throw past_32_bits();
}

Value is_among(Value subject, const Row& list) {
  if (subject != null && std::ranges::count(list, subject) > 0) return 1;
  return !list.empty() && (subject == null || std::ranges::count(list, null) > 0) ? null : 0;
}

}  // namespace

Row first_column(const std::vector<ResultRow>& results) {
  Row column;
  for (const ResultRow& result : results) column.push_back(result.values.front());
  std::ranges::sort(column);
  return column;
}

Value Evaluator::value(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  switch (expression.kind) {
    case Expression::Kind::Constant: return expression.value;
    case Expression::Kind::Register: return registers[expression.index()];
    case Expression::Kind::Operator: return operation(expression);
    case Expression::Kind::And:
    case Expression::Kind::Or: return connective(expression);
    case Expression::Kind::IsNull: return value(operands.front()) == null ? 1 : 0;
    case Expression::Kind::Between: {
      const Value subject = value(operands[0]);
      const Value above = compute(ir::Op::GreaterEqual, subject, value(operands[1]));
      const Value below = above == 0 ? 0 : compute(ir::Op::LessEqual, subject, value(operands[2]));
      return below == 0 ? 0 : compute(ir::Op::And, above, below);
    }
    case Expression::Kind::In: {
      const Value subject = value(operands.front());
      return is_among(subject, values(std::span(operands).subspan(1)));
    }
    case Expression::Kind::Coalesce:
      for (const Expression& operand : operands) {
        if (const Value result = value(operand); result != null) return result;
      }
      return null;
    case Expression::Kind::Case:
    case Expression::Kind::CaseOf: return choice(expression);
    case Expression::Kind::Scalar:
    case Expression::Kind::Exists:
    case Expression::Kind::InQuery: break;
  }
  return subquery(expression);
}

Value Evaluator::operation(const Expression& expression) {
  const Value left = value(expression.operands.front());
  return compute(expression.op, left, expression.operands.size() > 1 ? value(expression.operands.back()) : 0,
                 expression.width);
}

Value Evaluator::connective(const Expression& expression) {
  const Value deciding = expression.kind == Expression::Kind::Or ? 1 : 0;
  Value result = 1 - deciding;
  for (const Expression& operand : expression.operands) {
    const Value each = value(operand);
    if (each == deciding) return deciding;
    if (each == null) result = null;
  }
  return result;
}

Value Evaluator::choice(const Expression& expression) {
  std::span<const Expression> rest = expression.operands;
  Value subject = 1;
  if (expression.kind == Expression::Kind::CaseOf) {
    subject = value(rest.front());
    rest = rest.subspan(1);
  }
  for (; rest.size() > 1; rest = rest.subspan(2)) {
    if (value(rest[0]) == subject && subject != null) return value(rest[1]);
  }
  return value(rest.front());
}

Value Evaluator::subquery(const Expression& expression) {
  const sql::Query& query = schema_->queries[expression.index()];
  const Row fresh = query.position == ir::no_index ? run_subquery(expression.index()) : Row{};
  const Row& list = query.position == ir::no_index ? fresh : (*lists)[query.position];
  if (expression.kind == Expression::Kind::Exists) return list.empty() ? 0 : 1;
  if (expression.kind == Expression::Kind::InQuery) return is_among(value(expression.operands.front()), list);
  if (list.size() > 1) throw Objection(Problem::SeveralInSubquery);
  return list.empty() ? null : list.front();
}

bool Evaluator::holds(std::span<const Expression> conditions) {
  return std::ranges::all_of(conditions, [&](const Expression& condition) { return value(condition) == 1; });
}

Row Evaluator::values(std::span<const Expression> expressions) {
  Row row;
  for (const Expression& expression : expressions) row.push_back(value(expression));
  return row;
}

Row Evaluator::sort_key(const sql::Query& query) {
  Row key;
  for (const sql::SortKey& part : query.order) {
    const Value each = value(part.value);
    key.push_back(each == null    ? (part.has_nulls_first ? sql::null_first : null)
                  : part.descends ? ~each
                                  : each);
  }
  return key;
}

std::size_t Evaluator::limit_of(const sql::Query& query) {
  const Value limit = value(query.limit);
  if (limit < 0) throw Objection(Problem::NegativeLimit);
  return limit == null ? SIZE_MAX : static_cast<std::size_t>(limit);
}

void Evaluator::load(const sql::Query& query, const Candidate& candidate) {
  if (!query.sources.empty()) load(schema_->sources[query.sources.front()].first, candidate.values);
}

/// A subquery that runs again does not give the rows that the statement has written, and its outer query does
/// not take those that have missed.
bool Evaluator::is_passed_over(Index source, const Row& row) const {
  const std::optional<Cursor>& cursor = server_->session.cursor;
  if (!cursor) return false;
  const sql::Source& scanned = schema_->sources[source];
  return std::ranges::any_of(cursor->outer_rows, [&](const OuterRow& outer) {
    const std::optional<sql::Rescan>& rescan = schema_->queries[outer.query].rescan;
    if (!rescan || outer.values != row) return false;
    if (source == rescan->outer) return outer.stage == OuterRow::Stage::Misses;
    return outer.stage == OuterRow::Stage::Matches && rescan->meets_writes && scanned.query == outer.query &&
           scanned.is_locked && scanned.table == schema_->sources[rescan->outer].table;
  });
}

/// A nested loop. `rows` are those of the tables so far.
void Evaluator::scan(const sql::Query& query, WordList& rows, std::vector<Candidate>& found,
                     std::vector<Read>& open_reads) {
  if (rows.size() == query.sources.size()) {
    if (!holds(query.late)) return;
    static_cast<void>(values(query.early_outputs));
    Candidate& candidate = found.emplace_back(Candidate{sort_key(query), {}, rows});
    Server::require_room_for(found.size());
    if (rows.empty()) return;
    const sql::Source& last = schema_->sources[query.sources.back()];
    candidate.values.assign(registers.begin() + schema_->sources[query.sources.front()].first,
                            registers.begin() + last.first + std::ssize(schema_->tables[last.table].columns));
    return;
  }
  server_->poll();
  const Index index = query.sources[rows.size()];
  const sql::Source& source = schema_->sources[index];
  if (keeps_reads()) {
    Read read{Read::Kind::Scan, index};
    for (const Index input : source.inputs) read.values.push_back(registers[input]);
    for (const Index list : source.lists) read.lists.push_back((*lists)[list]);
    if (source.is_locked || query.stops_early) {
      open_reads.push_back(std::move(read));
    } else {
      server_->note(read);
    }
  }
  server_->session.for_each_row(server_->rows(), source.table, [&](RowId id, const Row& row) {
    load(source.first, row);
    if (!holds(source.filter) || is_passed_over(index, row)) return;
    rows.push_back(id);
    scan(query, rows, found, open_reads);
    rows.pop_back();
  });
}

void Evaluator::try_steps(std::span<const sql::Probe::Step> steps) {
  for (; !steps.empty() && steps.front().source == ir::no_index; steps = steps.subspan(1)) {
    if (value(steps.front().test) != 1) return;
  }
  if (steps.empty()) return;
  server_->poll();
  const sql::Source& source = schema_->sources[steps.front().source];
  server_->session.for_each_row(server_->rows(), source.table, [&](RowId /*id*/, const Row& row) {
    load(source.first, row);
    try_steps(steps.subspan(1));
  });
}

void Evaluator::try_all(std::span<const sql::Probe> probes) {
  if (probes.empty()) return;
  std::optional<Evaluator> copy;
  Evaluator& prober = is_probing_ ? *this : copy.emplace(*this);
  prober.is_probing_ = true;
  try {
    for (const sql::Probe& probe : probes) prober.try_steps(probe.steps);
  } catch (Objection& objection) {
    objection.is_of_probe = true;
    throw;
  }
}

Row Evaluator::run_subquery(Index index) {
  const sql::Query& query = schema_->queries[index];
  if (!is_probing_) return first_column(results(query));
  Row key{index};
  for (const Index each : query.registers) key.push_back(registers[each]);
  if (const auto known = probed_.find(key); known != probed_.end()) return known->second;
  return probed_[key] = first_column(results(query));
}

bool Evaluator::keeps_reads() const { return !is_probing_ && server_->keeps_reads(); }

std::vector<Candidate> Evaluator::candidates(const sql::Query& query, std::vector<Read>& open_reads) {
  std::vector<Candidate> found;
  WordList rows;
  scan(query, rows, found, open_reads);
  try_all(query.probes);
  std::ranges::sort(found);
  return found;
}

/// Among rows that tie at the end, any may be kept.
void Evaluator::keep_first(const sql::Query& query, std::size_t count, std::vector<Candidate>& found) {
  const auto tied = std::ranges::equal_range(found, found[count - 1].order, {}, &Candidate::order);
  const auto kept_end = found.begin() + static_cast<std::ptrdiff_t>(count);
  if (tied.end() != kept_end) {
    std::vector<Row> outputs;
    for (const Candidate& candidate : tied) {
      load(query, candidate);
      if (query.aggregates.empty()) outputs.push_back(values(query.outputs));
    }
    settle(outputs);
    // The next to be kept comes after the last, and leaves enough behind it.
    for (auto next = tied.begin(), place = next; place != kept_end; ++place, ++next) {
      const auto options = static_cast<std::size_t>((tied.end() - next) - (kept_end - place) + 1);
      if (outputs.size() > 1) {
        next += static_cast<std::ptrdiff_t>(server_->choose_result(options));
      } else if (keeps_reads()) {
        next += static_cast<std::ptrdiff_t>(server_->choose_order(options));
      }
      std::iter_swap(place, next);
    }
  }
  found.erase(kept_end, found.end());
}

void Evaluator::aggregate(const sql::Query& query, const std::vector<Candidate>& found) {
  for (const sql::Aggregate& each : query.aggregates) {
    Value count = 0;
    Value sum = 0;
    Value least = null;
    Value most = sql::null_first;
    for (const Candidate& candidate : found) {
      load(query, candidate);
      const Value term = value(each.argument);
      if (term == null) continue;
      ++count;
      sum += term;
      least = std::min(least, term);
      most = std::max(most, term);
    }
    using enum sql::Aggregate::Kind;
    if (each.kind == Sum && !std::in_range<std::int32_t>(sum)) throw past_32_bits();
    const Value result = each.kind == Sum ? sum : each.kind == Min ? least : most;
    registers[each.result] = each.kind == Count ? count : count == 0 ? null : result;
  }
}

std::vector<ResultRow> Evaluator::results(const sql::Query& query) {
  const std::size_t limit = limit_of(query);
  if (limit == 0) return {};
  std::vector<Read> open_reads;
  std::vector<Candidate> found = candidates(query, open_reads);

  const bool finds_extreme = !query.aggregates.empty() && !query.order.empty() && !found.empty() &&
                             found.front().order.front() != null;
  const std::size_t needed = query.aggregates.empty() ? limit : finds_extreme ? 1 : SIZE_MAX;
  const bool stops = found.size() >= needed;
  if (stops) keep_first(query, needed, found);
  for (Read& read : open_reads) {
    if (stops) read.bound = found.back().order;
    if (!stops || !read.bound.empty()) server_->note(read);
    for (std::size_t i = 0; stops && i < found.size(); ++i)
      server_->note({Read::Kind::OneRow, schema_->sources[read.subject].table, found[i].values});
  }

  if (!query.aggregates.empty()) {
    aggregate(query, found);
    return {{{}, values(query.outputs)}};
  }
  std::vector<ResultRow> given;
  given.reserve(found.size());
  for (Candidate& candidate : found) {
    load(query, candidate);
    given.push_back({std::move(candidate.order), values(query.outputs)});
  }
  std::ranges::sort(given);
  return given;
}

Index Matcher::table_of(const Read& read) const {
  if (read.kind == Read::Kind::OneRow) return read.subject;
  return read.kind == Read::Kind::Scan ? schema_->sources[read.subject].table
                                       : schema_->keys[read.subject].table;
}

bool Matcher::matches(const Read& read, Index table, const Row& row) {
  if (row.empty() || table != table_of(read)) return false;
  if (read.kind == Read::Kind::OneRow) return row == read.values;
  if (read.kind == Read::Kind::KeyTest) return has_key(*schema_, row, read.subject, read.values);
  const sql::Source& source = schema_->sources[read.subject];
  const sql::Query& query = schema_->queries[source.query];
  const sql::Statement& statement = schema_->statements[query.statement];
  evaluator_.registers.resize(statement.registers);
  for (std::size_t i = 0; i < source.inputs.size(); ++i)
    evaluator_.registers[source.inputs[i]] = read.values[i];
  if (lists_.size() < statement.prelude.size()) lists_.resize(statement.prelude.size());
  for (std::size_t i = 0; i < source.lists.size(); ++i) lists_[source.lists[i]] = read.lists[i];
  evaluator_.lists = &lists_;
  evaluator_.load(source.first, row);
  try {
    return evaluator_.holds(source.filter) && (read.bound.empty() || evaluator_.sort_key(query) < read.bound);
  } catch (const Objection&) {
    return true;
  }
}

bool Matcher::conflicts(const Read& read, const RowChange& change) {
  const bool before = matches(read, change.table, change.before);
  if (read.kind == Read::Kind::KeyTest) return before != matches(read, change.table, change.after);
  return before || matches(read, change.table, change.after);
}

}  // namespace heddle::database
