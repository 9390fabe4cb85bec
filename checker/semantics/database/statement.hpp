#pragma once

#include <optional>
#include <vector>

#include "checker/semantics/database/server.hpp"

namespace heddle::database {

/// Runs one action of a statement in the server's own session. What follows the action goes with it, up to
/// the choice of the next row or key.
class StatementRun {
 public:
  explicit StatementRun(Server& server)
      : server_(server),
        schema_(server.schema),
        session_(server.session),
        evaluator_(server.schema, &server) {}

  /// False if it must wait. Afterwards the statement has ended, unless the session still has its cursor.
  [[nodiscard]] bool act(const Site& site);
  /// What the statement gives, once it has ended without an error.
  [[nodiscard]] Word result() const { return result_; }

 private:
  /// The row that has a key now, whether the transaction sees it or not.
  struct Holder {
    RowId row = no_row;
    bool is_fresh = false;  ///< This statement has written it.
  };

  [[nodiscard]] Cursor& cursor() { return *session_.cursor; }  // NOLINT(bugprone-unchecked-optional-access)
  [[nodiscard]] const sql::Table& table() const { return schema_.tables[statement_->table]; }
  [[nodiscard]] bool is_read_committed() const {
    return session_.standing.level == sql::Level::ReadCommitted;
  }

  // statement.cpp
  void touch_tables();
  void start(Index index);
  bool go_on();
  bool wait(const Want& want);
  void tell_wait(const Want& want);
  void run_queries();
  void end_query();
  void finish();
  void deliver(std::vector<ResultRow> results, Word count);
  /// Moves one of the candidates that may come next to the front.
  void pick_candidate();

  // locking.cpp
  void start_locking(Index query);
  void next_candidate();
  void lock_candidate();
  bool take_newest(const sql::Source& source, RowId row);
  void note_old_versions();
  bool pass_again(std::span<const sql::Expression> conditions);
  void accept_candidate();
  void end_locking(const Row* last_order);
  void require_forced_order(std::size_t wanted);

  // rescans.cpp
  void choose_plan(Index query);
  [[nodiscard]] bool rescans(Index query);
  [[nodiscard]] Value subject_of(const sql::Rescan& rescan, const OuterRow& row);
  /// Judges outer rows by what a run has given, and says whether another run is needed.
  bool visit_outer_row(Index query, const sql::Rescan& rescan, const Row& given);
  /// After a run of a subquery. If it starts no other, `given` is then what all runs come to.
  bool run_again(Index query, Row& given);

  // writing.cpp
  void start_inserting(std::vector<ResultRow> selected);
  void next_insertion();
  void prepare_insertion();
  void take_serial();
  void look();
  void update_found();
  void take_key();
  void start_replacing(RowId row, const Row& before);
  void list_keys(const std::vector<Index>& keys, Cursor::Stage stage, const Row& before = {});
  void pick_key();
  void write_row(const Row& before);
  void next_row();
  [[nodiscard]] Row assigned(Row row);
  [[nodiscard]] sql::Error violation_by(const Row& row) const;
  [[nodiscard]] std::optional<Holder> holder_of(const Key& key);
  [[nodiscard]] const Row& newest(RowId row);

  Server& server_;
  const sql::Database& schema_;
  Session& session_;
  Evaluator evaluator_;
  const Site* site_ = nullptr;
  const sql::Statement* statement_ = nullptr;
  bool could_fail_ = false;  ///< PostgreSQL has had its chance to fail the statement harmlessly.
  Word result_ = 0;
  std::vector<por::RowClasses::Range> ranges_;
};

}  // namespace heddle::database
