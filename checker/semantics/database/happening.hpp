#pragma once

#include <tuple>
#include <vector>

#include "checker/machine/step.hpp"
#include "checker/semantics/database/waiting.hpp"

namespace heddle::database {

/// Something that a client does or meets, for a story. An `Event` holds it in its `arguments`.
struct Happening {
  enum class Kind : std::uint8_t {
    Begins,
    Starts,  ///< The statement, whose arguments are `values`.
    TakesSnapshot,
    Reads,     ///< `read`, in the newest rows or else in the snapshot, but for `rechecked`.
    Rechecks,  ///< `change` leads from the version that it saw to the newest.
    Locks,     ///< The row `change.before`.
    Skips,     ///< The same, which is locked.
    Rescans,   ///< A subquery, for another outer row.
    Writes,    ///< `change`
    Waits,     ///< For `want`, which `holders` hold. A row is `change.before`.
    Gives,     ///< `results`, and has written `count` rows.
    Fails,     ///< With `error`.
    RollsBack,
    Commits,  ///< `changes`
  };

  Kind kind = Kind::Begins;
  Standing standing;
  Index statement = 0;
  Row values;
  RowChange change;
  std::vector<RowChange> changes;
  Read read;
  bool is_newest = false;
  std::vector<TableRow> rechecked;
  Want want;
  std::vector<Word> holders;  ///< Threads.
  std::vector<ResultRow> results;
  Word count = 0;
  sql::Error error = sql::Error::None;
  bool is_harmless = false;  ///< The failure is one that PostgreSQL may give, but need not.

  static auto fields(auto& self) {
    return std::tie(self.kind, self.standing, self.statement, self.values, self.change, self.changes,
                    self.read, self.is_newest, self.rechecked, self.want, self.holders, self.results,
                    self.count, self.error, self.is_harmless);
  }
};

[[nodiscard]] inline Happening happening_in(const Event& event) {
  Happening happening;
  restore(event.arguments, happening);
  return happening;
}

}  // namespace heddle::database
