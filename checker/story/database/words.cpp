#include "checker/story/database/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "checker/result/wording.hpp"

namespace heddle::database {
namespace {

std::string tuple_of(const std::vector<std::string>& cells) {
  return fmt::format("({})", fmt::join(cells, ", "));
}

std::string change_text(const Wording& words, const std::string& table, const RowChange& change) {
  if (change.before.empty())
    return fmt::format("inserts {} {}", table, words.row(change.table, change.after));
  if (change.after.empty())
    return fmt::format("deletes {} {}", table, words.row(change.table, change.before));
  return fmt::format("{} {} -> {}", table, words.row(change.table, change.before),
                     words.row(change.table, change.after));
}

std::string wait_text(const Narrator& narrator, const Wording& words, const Happening& waits) {
  std::vector<std::string> holders;
  holders.reserve(waits.holders.size());
  for (const Word thread : waits.holders)
    holders.push_back(narrator.names().thread(narrator.simulator.number_of(Address(thread))));
  const std::string what = waits.want.lock.row != no_row
                               ? words.row_name(waits.change.table, waits.change.before)
                               : "the key " + words.key(waits.want.key);
  return fmt::format("waits for {}, which {} {}", what, listed(holders),
                     holders.size() == 1 ? "holds" : "hold");
}

}  // namespace

std::string Wording::value(ir::Type type, Value value) const {
  if (value == sql::null) return "NULL";
  if (type.kind == ir::TypeKind::Bool) return value != 0 ? "true" : "false";
  if (type.kind != ir::TypeKind::Enum || type.index == ir::no_index) return std::to_string(value);
  return "'" + program_->enums[type.index].values[static_cast<std::size_t>(value)] + "'";
}

std::string Wording::statement(const sql::Text& text, std::span<const Value> arguments) const {
  std::string all = text.pieces.front();
  for (std::size_t i = 0; i < text.parameters.size(); ++i) {
    const auto& [given, type] = text.parameters[i];
    const Value content =
        given.kind == sql::Expression::Kind::Constant ? given.value : arguments[given.index()];
    // Straight after a word or a sign, the value would become part of that.
    const bool stands_apart = all.ends_with(' ') || all.ends_with('(') || all.ends_with(',');
    all += (stands_apart ? "" : " ") + value(type, content) + text.pieces[i + 1];
  }
  return on_one_line(all);
}

std::vector<std::string> Wording::cells(Index table, const Row& row) const {
  std::vector<std::string> all;
  for (const Value each : row) all.push_back(value(schema_->tables[table].columns[all.size()].type, each));
  return all;
}

std::string Wording::row(Index table, const Row& row) const { return tuple_of(cells(table, row)); }

std::string Wording::row_name(Index table, const Row& row) const {
  const sql::Table& owner = schema_->tables[table];
  return owner.primary_key == ir::no_index ? owner.name + this->row(table, row)
                                           : key(key_of(*schema_, owner.primary_key, row));
}

std::string Wording::key(const Key& key) const {
  const sql::Table& table = schema_->tables[schema_->keys[key.key].table];
  std::vector<std::string> parts;
  for (const Index position : schema_->keys[key.key].columns) {
    const sql::Column& column = table.columns[position];
    parts.push_back(fmt::format("{} = {}", column.name, value(column.type, key.values[parts.size()])));
  }
  return table.name + tuple_of(parts);
}

std::string Wording::results(const sql::Statement& statement, std::span<const ResultRow> rows) const {
  std::vector<std::string> all;
  for (const ResultRow& result : rows) {
    std::vector<std::string> parts;
    for (const Value each : result.values) parts.push_back(value(statement.outputs[parts.size()].type, each));
    all.push_back(tuple_of(parts));
  }
  return all.empty() ? "no rows" : fmt::to_string(fmt::join(all, ", "));
}

std::optional<std::string> Wording::command(const Happening& happening) const {
  constexpr std::array levels{"READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"};
  using enum Happening::Kind;
  const Standing standing = happening.standing;
  if (happening.kind == Begins)
    return fmt::format("BEGIN ISOLATION LEVEL {}", levels.at(static_cast<std::size_t>(standing.level)));
  if (happening.kind == Starts)
    return statement(schema_->statements[happening.statement].text, happening.values);
  if (happening.kind == RollsBack) return "ROLLBACK";
  // A commit that fails has been asked for too.
  return standing.phase == Phase::Closing ? std::optional("COMMIT") : std::nullopt;
}

std::optional<std::string> outcome_of(const Narrator& narrator, const Happening& happening) {
  constexpr std::size_t most_rows_shown = 8;
  const sql::Database& schema = *narrator.program.database;
  const Wording words(narrator.program);
  const RowChange& change = happening.change;
  switch (happening.kind) {
    case Happening::Kind::Begins:
    case Happening::Kind::Starts:
    case Happening::Kind::TakesSnapshot:
    case Happening::Kind::Reads:
    case Happening::Kind::RollsBack: break;
    case Happening::Kind::Rechecks:
      return fmt::format(
          "finds {} {}", words.row_name(change.table, change.before),
          change.after.empty() ? "deleted" : "changed to " + words.row(change.table, change.after));
    case Happening::Kind::Locks: return "locks " + words.row_name(change.table, change.before);
    case Happening::Kind::Skips: return "skips " + words.row_name(change.table, change.before);
    case Happening::Kind::Rescans: return "runs the subquery again, as a nested-loop plan does";
    case Happening::Kind::Writes: return change_text(words, schema.tables[change.table].name, change);
    case Happening::Kind::Waits: return wait_text(narrator, words, happening);
    case Happening::Kind::Gives: {
      const sql::Statement& statement = schema.statements[happening.statement];
      if (statement.outputs.empty())
        return happening.count == 0 ? std::optional("changes no row") : std::nullopt;
      const std::size_t shown = std::min(happening.results.size(), most_rows_shown);
      const std::size_t more = happening.results.size() - shown;
      return "gives " + words.results(statement, std::span(happening.results).first(shown)) +
             (more == 0 ? "" : fmt::format(" and {} more", more));
    }
    case Happening::Kind::Fails:
      return fmt::format("gets {}{}", name_of(happening.error), happening.is_harmless ? ", as it may" : "");
    case Happening::Kind::Commits:
      if (happening.standing.is_implicit && !happening.changes.empty()) return "commits";
  }
  return std::nullopt;
}

std::optional<std::string> describe(const Narrator& narrator, std::uint32_t thread, const Event& event) {
  const Happening happening = happening_in(event);
  // All of `init` is one action, which the tables tell better.
  if (thread == 0 && narrator.program.init != ir::no_index && happening.kind != Happening::Kind::Fails)
    return std::nullopt;
  const std::optional command = Wording(narrator.program).command(happening);
  const std::optional outcome = outcome_of(narrator, happening);
  return command && outcome ? *command + " " + *outcome : command ? command : outcome;
}

}  // namespace heddle::database
