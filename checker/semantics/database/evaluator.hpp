#pragma once

#include <map>
#include <span>
#include <vector>

#include "checker/semantics/database/session.hpp"

namespace heddle::database {

class Server;

/// Works out expressions and queries. An error of SQL throws an `Objection`.
class Evaluator {
 public:
  /// Without a server, it can only be given expressions that have no correlated subquery.
  explicit Evaluator(const sql::Database& schema, Server* server = nullptr)
      : schema_(&schema), server_(server) {}

  [[nodiscard]] Value value(const sql::Expression& expression);
  [[nodiscard]] bool holds(std::span<const sql::Expression> conditions);
  [[nodiscard]] Row values(std::span<const sql::Expression> expressions);
  /// Rows compare as their keys do.
  [[nodiscard]] Row sort_key(const sql::Query& query);
  /// `SIZE_MAX` if there is none.
  [[nodiscard]] std::size_t limit_of(const sql::Query& query);
  void load(Index first, const Row& row) { std::ranges::copy(row, registers.begin() + first); }

  // These read the snapshot of the server's own session.

  /// All that pass the conditions, sorted. The predicates of the tables that the query locks, or at which it
  /// may stop early, are the caller's to complete, and go to `open_reads`.
  [[nodiscard]] std::vector<Candidate> candidates(const sql::Query& query, std::vector<Read>& open_reads);
  /// Of a query that does not lock. They are sorted.
  [[nodiscard]] std::vector<ResultRow> results(const sql::Query& query);

  Row registers;
  const std::vector<Row>* lists = nullptr;  ///< The results of the statement's prelude.

 private:
  Value operation(const sql::Expression& expression);
  Value connective(const sql::Expression& expression);
  Value choice(const sql::Expression& expression);
  Value subquery(const sql::Expression& expression);
  [[nodiscard]] bool is_passed_over(Index source, const Row& row) const;
  void scan(const sql::Query& query, WordList& rows, std::vector<Candidate>& found,
            std::vector<Read>& open_reads);
  Row run_subquery(Index index);
  /// What they read does not count as read, since other plans do without.
  void try_all(std::span<const sql::Probe> probes);
  void try_steps(std::span<const sql::Probe::Step> steps);
  [[nodiscard]] bool keeps_reads() const;
  void load(const sql::Query& query, const Candidate& candidate);
  void keep_first(const sql::Query& query, std::size_t count, std::vector<Candidate>& found);
  void aggregate(const sql::Query& query, const std::vector<Candidate>& found);

  const sql::Database* schema_;
  Server* server_;
  bool is_probing_ = false;
  /// By a subquery and the values that it takes. Otherwise each level of nesting would double the time.
  std::map<Row, Row> probed_;
};

/// Tests rows against what a transaction has read.
class Matcher {
 public:
  explicit Matcher(const sql::Database& schema) : schema_(&schema), evaluator_(schema) {}

  [[nodiscard]] Index table_of(const Read& read) const;
  /// A row on which the predicate gives an error matches it.
  [[nodiscard]] bool matches(const Read& read, Index table, const Row& row);
  /// Whether it matters to the read if the change comes before or after it.
  [[nodiscard]] bool conflicts(const Read& read, const RowChange& change);
  [[nodiscard]] bool conflicts(std::span<const Read> reads, const RowChange& change) {
    return std::ranges::any_of(reads, [&](const Read& read) { return conflicts(read, change); });
  }

 private:
  const sql::Database* schema_;
  Evaluator evaluator_;
  std::vector<Row> lists_;
};

/// The first value of each.
[[nodiscard]] Row first_column(const std::vector<ResultRow>& results);

}  // namespace heddle::database
