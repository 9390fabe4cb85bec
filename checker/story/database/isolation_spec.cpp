#include "checker/story/database/isolation_spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <vector>

#include "checker/search/simulator.hpp"
#include "checker/story/database/words.hpp"
#include "frontend/base/text.hpp"

namespace heddle::database {
namespace {

std::string quoted_name(const std::string& name) {
  std::string text = "\"";
  for (const char c : name) text.append(c == '"' ? 2 : 1, c);
  return text + "\"";
}

/// The tester ends a block at the first `}`, even in a comment or a quoted name. There is none elsewhere.
std::string for_block(std::string sql) {
  std::ranges::replace(sql, '}', ')');
  return sql;
}

class SpecWriter {
 public:
  explicit SpecWriter(const Execution& execution)
      : program_(*execution.program),
        schema_(*program_.database),
        words_(program_),
        threads_(execution.script.threads) {
    for (const sql::Text& definition : schema_.definitions) setup_.push_back(words_.statement(definition));
  }

  void add(std::uint32_t thread, const Happening& happening) {
    using enum Happening::Kind;
    if (happening.kind == Commits) apply(happening.changes);
    const std::optional command = words_.command(happening);
    if (thread == 0 && program_.init != ir::no_index) {
      if (command) setup_.push_back(*command);
      return;
    }
    Client& client = client_of(thread);
    if (command) send(client, *command);
    client.is_open = happening.kind != Commits && happening.kind != RollsBack && happening.kind != Fails;
    client.is_waiting = happening.kind == Waits;
    std::string& outcome = client.steps.back().outcome;
    if (happening.kind == Waits) client.steps.back().waits = true;
    if (happening.kind == Gives) {
      const sql::Statement& statement = schema_.statements[happening.statement];
      outcome =
          statement.outputs.empty() ? "succeeds" : "gives " + words_.results(statement, happening.results);
    }
    if (happening.kind == Commits && command) outcome = "succeeds";
    if (happening.kind != Fails) return;
    outcome = fmt::format("gets {}", name_of(happening.error));
    client.is_victim = client.is_victim || happening.error == sql::Error::DeadlockDetected;
    // The tester goes on to this step only once the error has come.
    if (!command) send(client, "ROLLBACK");
  }

  std::string finish(std::span<const std::string> remarks) && {
    look_at_tables();
    // Those that hold locks go first, so that the others stop waiting.
    for (const bool waiting : {false, true}) {
      for (auto& [thread, client] : clients_) {
        if (client.is_open && client.is_waiting == waiting) send(client, "ROLLBACK");
      }
    }
    std::string text;
    for (const std::string& remark : remarks) text += fmt::format("# {}\n", printable(remark));
    std::vector<std::string> tables;
    tables.reserve(schema_.tables.size());
    for (const sql::Table& table : schema_.tables) tables.push_back(quoted_name(table.name));
    text += fmt::format("\nsetup\n{{\n  {};\n}}\n\nteardown {{ DROP TABLE {}; }}\n",
                        for_block(fmt::to_string(fmt::join(setup_, ";\n  "))),
                        for_block(fmt::to_string(fmt::join(tables, ", "))));
    for (const auto& [thread, client] : clients_) text += session_text(client);
    return text + fmt::format("\npermutation\n  {}\n", fmt::join(order_, "\n  "));
  }

 private:
  struct Sent {
    std::string name;
    std::string command;
    std::string outcome;
    bool waits = false;
  };

  struct Client {
    std::string name;
    std::vector<Sent> steps;
    bool is_open = false;
    bool is_waiting = false;
    bool is_victim = false;
  };

  /// Only letters, digits and `_`, and short enough for the tester.
  std::string fresh_name(const std::string& wanted) {
    constexpr std::size_t longest = 24;
    std::string stem;
    for (const char c : wanted.substr(0, longest)) {
      if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') stem += c;
    }
    std::string name = stem;
    for (int number = 2; !names_.insert(name).second; ++number) name = fmt::format("{}x{}", stem, number);
    return name;
  }

  Client& client_of(std::uint32_t thread) {
    const auto [entry, is_new] = clients_.try_emplace(thread);
    if (is_new) entry->second.name = fresh_name(thread < threads_.size() ? threads_[thread] : "tables");
    return entry->second;
  }

  void send(Client& client, const std::string& command) {
    client.steps.push_back({fmt::format("{}_{}", client.name, client.steps.size() + 1), command});
    order_.push_back(client.steps.back().name);
  }

  void apply(const std::vector<RowChange>& changes) {
    for (const RowChange& change : changes) {
      if (!change.before.empty()) rows_.erase(rows_.find({change.table, change.before}));
      if (!change.after.empty()) rows_.insert({change.table, change.after});
    }
  }

  void look_at_tables() {
    Client& observer = client_of(static_cast<std::uint32_t>(threads_.size()));
    for (Index table = 0; table < schema_.tables.size(); ++table) {
      std::vector<std::size_t> positions;
      while (positions.size() < schema_.tables[table].columns.size())
        positions.push_back(positions.size() + 1);
      send(observer, fmt::format("SELECT * FROM {} ORDER BY {}", quoted_name(schema_.tables[table].name),
                                 fmt::join(positions, ", ")));
      std::vector<std::string> rows;
      for (const TableRow& row : rows_) {
        if (row.table == table) rows.push_back(words_.row(table, row.values));
      }
      observer.steps.back().outcome =
          "gives " + (rows.empty() ? "no rows" : fmt::to_string(fmt::join(rows, ", ")));
    }
  }

  static std::string session_text(const Client& client) {
    std::string text = fmt::format("\nsession \"{}\"\n", client.name);
    // Of the transactions that wait in a cycle, PostgreSQL fails the first that looks for one.
    if (client.is_victim) text += "setup { SET deadlock_timeout = '500ms'; }\n";
    for (const Sent& step : client.steps) {
      text += fmt::format("step {} {{ {}; }}\n", step.name, for_block(step.command));
      const std::string_view joint = step.waits && !step.outcome.empty() ? ", and then " : "";
      if (step.waits || (!step.outcome.empty() && step.outcome != "succeeds"))
        text += fmt::format("  # {}{}{}\n", step.waits ? "waits" : "", joint, step.outcome);
    }
    return text;
  }

  const ir::Program& program_;
  const sql::Database& schema_;
  Wording words_;
  const std::vector<std::string>& threads_;
  std::vector<std::string> setup_;
  std::map<std::uint32_t, Client> clients_;
  std::set<std::string> names_;
  std::vector<std::string> order_;
  std::multiset<TableRow> rows_;
};

}  // namespace

std::string isolation_spec_of(const Execution& execution, std::span<const std::string> remarks,
                              Watch& watch) {
  SpecWriter writer(execution);
  Simulator simulator(*execution.program, watch);
  for (const Action action : execution.schedule) {
    watch.poll();
    const ToldStep& told = simulator.tell_step_in_passing(action.thread, Telling::SharedEvents);
    const PathDetail& path = told.detail.paths.at(action.path);
    for (const Event& event : path.events) {
      if (event.what == Event::What::Sql) writer.add(action.thread, happening_in(event));
    }
    if (!path.fault) simulator.take(told.step.paths[action.path]);
  }
  return std::move(writer).finish(remarks);
}

}  // namespace heddle::database
