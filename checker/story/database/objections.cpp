#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "checker/result/wording.hpp"
#include "checker/semantics/database/database.hpp"
#include "checker/story/database/explain.hpp"
#include "checker/story/database/words.hpp"

namespace heddle::database {
namespace {

std::string advice_on(const Fault& fault) {
  if (static_cast<Problem>(fault.a) == Problem::Uncaught || fault.b == 0) return "";
  return ", if the plan works that out before the conditions that rule the row out; guard it with `CASE`";
}

std::string problem_text(const Fault& fault) {
  switch (static_cast<Problem>(fault.a)) {
    case Problem::Uncaught:
      return fmt::format("gets {}, and there is no `catch`", name_of(static_cast<sql::Error>(fault.b)));
    case Problem::DivisionByZero: return "divides by zero";
    case Problem::Overflow: return "gives a number that does not fit in 32 bits";
    case Problem::NegativeLimit: return "has a negative limit";
    case Problem::SeveralInSubquery:
      return "has a subquery that gives several rows, where one value is needed";
    case Problem::ChangedTwice: return "would change one row twice";
    case Problem::NoRow: return "gives no row, where one value is needed";
    case Problem::SeveralRows: return "gives several rows, where one value is needed";
    case Problem::NullResult: return "gives NULL, which the model cannot hold; use `COALESCE`";
    case Problem::OpenOrder:
      return "gives rows in any order, and that may matter here; give it a full `ORDER BY`";
    case Problem::NoTransaction: return "runs outside a database transaction";
    case Problem::Cycle: break;
  }
  throw std::logic_error("unknown problem");
}

/// The thread that has moved last has got DEADLOCK_DETECTED.
void explain_victim(const Narrator& narrator, Violation& violation) {
  Simulator& simulator = narrator.simulator;
  const sql::Database& schema = *narrator.program.database;
  const Contents contents = contents_of(simulator.system(), simulator.state());
  std::vector<const Session*> sessions;
  sessions.reserve(contents.sessions.size());
  for (const Peer& peer : contents.sessions) sessions.push_back(&peer.session);
  const std::vector<std::size_t> cycle = deadlock_at(schema, sessions, narrator.last_thread());

  const Wording words(narrator.program);
  const auto name = [&](std::size_t place) {
    return narrator.names().thread(static_cast<std::uint32_t>(cycle[place % cycle.size()]));
  };
  std::vector<std::string> members;
  for (std::size_t i = 0; i < cycle.size(); ++i) {
    const Want want = want_of(schema, *sessions[cycle[i]]);
    const RowId row = want.lock.row;
    const std::string deed =
        fmt::format("waits for {}, which {} holds",
                    row != no_row ? words.row_name(contents.rows[row].table, contents.rows[row].values)
                                  : "the key " + words.key(want.key),
                    name(i + 1));
    const Line line = simulator.line_of(static_cast<std::uint32_t>(cycle[i]));
    members.push_back(name(i));
    violation.parties.push_back({name(i), line, deed, name(i + 1)});
    violation.explanation.push_back(fmt::format("{}, on line {}, {}", name(i), line, deed));
  }
  violation.explanation.push_back(fmt::format("the cycle: {} -> {}", fmt::join(members, " -> "), name(0)));
  violation.message =
      fmt::format("{} wait for each other; {} gets DEADLOCK_DETECTED, and there is no `catch`",
                  listed(members), narrator.names().thread(narrator.last_thread()));
}

}  // namespace

void explain_objection(const Narrator& narrator, const Fault& fault, const std::string& who,
                       Violation& violation) {
  constexpr std::size_t most_bytes_quoted = 80;
  if (fault.objection == Kind::NotSerializable) {
    explain_anomaly(narrator, violation);
    return;
  }
  if (fault.objection == Kind::Deadlock) {
    explain_victim(narrator, violation);
    return;
  }
  violation.message = fmt::format(
      "in {}, `{}` {}", who,
      shortened(on_one_line(narrator.source.slice(fault.site->instruction->place)), most_bytes_quoted),
      problem_text(fault) + advice_on(fault));
  if (static_cast<Problem>(fault.a) == Problem::NoRow && fault.site->op == ir::Op::Sql)
    violation.explanation.emplace_back("A second argument of `sql` gives a value for no row or NULL.");
}

Wait wait_at(const Narrator& narrator, const PathDetail& blocked) {
  for (const Event& event : blocked.events) {
    const Happening happening = event.what == Event::What::Sql ? happening_in(event) : Happening{};
    if (happening.kind != Happening::Kind::Waits) continue;
    Wait wait{outcome_of(narrator, happening).value_or("")};
    if (happening.holders.size() == 1)
      wait.holder = narrator.simulator.number_of(Address(happening.holders.front()));
    return wait;
  }
  return {"waits until another transaction has gone on"};
}

std::vector<std::string> tables_behind(const Narrator& narrator, const std::vector<Event>& events) {
  constexpr std::size_t most_rows_shown = 12;
  std::set<Index> tables;
  for (const Event& event : events) {
    if (event.what != Event::What::Sql) continue;
    for (const sql::Use& use : narrator.program.database->statements[event.site->id].uses)
      tables.insert(use.table);
  }
  std::vector<std::string> lines;
  for (const Index table : tables) {
    const sql::Table& declared = narrator.program.database->tables[table];
    std::vector<std::string> columns;
    columns.reserve(declared.columns.size());
    for (const sql::Column& column : declared.columns) columns.push_back(column.name);
    std::vector<std::string> rows;
    for (const TableRow& row : contents_of(narrator.simulator.system(), narrator.simulator.state()).rows) {
      if (row.table == table) rows.push_back(Wording(narrator.program).row(table, row.values));
    }
    if (const std::size_t count = rows.size(); count > most_rows_shown) {
      rows.resize(most_rows_shown - 1);
      rows.push_back(fmt::format("{} more", count - rows.size()));
    }
    lines.push_back(fmt::format("{} ({}) holds {}", declared.name, fmt::join(columns, ", "),
                                rows.empty() ? "no rows" : listed(rows)));
  }
  return lines;
}

}  // namespace heddle::database
