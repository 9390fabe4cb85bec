// The rules of the `database` block, of `sql`, and of the transactions that can reach one.
#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "frontend/heddle/compile/check/rules.hpp"
#include "frontend/ir/values.hpp"
#include "frontend/sql/catalog.hpp"

namespace heddle::compiler {
namespace {

using Gives = sql::Statement::Gives;

/// Tells the SQL of one text what the model's names mean.
class SqlHost final : public sql::Host {
 public:
  SqlHost(Context& context, const syntax::StringLiteral& text, bool needs_constants)
      : context_(&context), text_(&text), needs_constants_(needs_constants) {}

  Meaning parameter(const sql::Token& name) override {
    const auto found =
        std::ranges::lower_bound(text_->parameters, text_->places[name.span.begin + 1].begin, {},
                                 [](const syntax::ExprPtr& each) { return each->place.begin; });
    const syntax::Expr& expr = **found;
    const Type type = check_value(*context_, expr);
    if (type.is_error()) throw sql::Refusal(name.span, "");
    if (type != int_type && type != bool_type && !type.is(ir::TypeKind::Enum))
      throw sql::Refusal(name.span,
                         "a parameter is an `int`, a `bool` or an enum, not " + context_->describe(type));
    const std::optional constant = context_->checked[expr].constant;
    if (!constant && needs_constants_)
      throw sql::Refusal(name.span, "the `database` block can use only constants");
    if (!constant) arguments.push_back(&expr);
    return {type.value, constant};
  }

  [[nodiscard]] std::optional<Meaning> enum_name(const std::string& text) const override {
    const Symbol* const symbol = context_->names.find(text);
    if (symbol == nullptr || symbol->kind != Symbol::Kind::Constant || !symbol->type.is(ir::TypeKind::Enum))
      return std::nullopt;
    const std::vector<std::string>& names = context_->checked.program.enums[symbol->type.value.index].values;
    if (names[static_cast<std::size_t>(symbol->value)] != text) return std::nullopt;
    return Meaning{symbol->type.value, symbol->value};
  }

  [[nodiscard]] std::string spell(ir::Type type) const override {
    return "`" + context_->spell(Type::of(type)) + "`";
  }

  /// An empty message is about an error that has been reported.
  void report(const sql::Refusal& refusal) const {
    if (*refusal.what() != '\0')
      context_->diagnostics.add(text_->place_of(refusal.span.begin, refusal.span.end),
                                refusal.what() + hint_at_joint());
  }

  std::vector<const syntax::Expr*> arguments;

 private:
  /// For adjacent strings that meet in the middle of a word.
  [[nodiscard]] std::string hint_at_joint() const {
    const auto is_in_word = [&](std::size_t at) {
      return std::isalnum(static_cast<unsigned char>(text_->value[at])) != 0;
    };
    for (std::size_t at = 1; at < text_->value.size(); ++at) {
      if (text_->places[at].begin > text_->places[at - 1].end && is_in_word(at - 1) && is_in_word(at))
        return "; two of its strings join with no space between them";
    }
    return "";
  }

  Context* context_;
  const syntax::StringLiteral* text_;
  bool needs_constants_;
};

Type declare_enum(Context& context, std::string_view name, std::span<const std::string_view> values) {
  std::vector<ir::Enum>& enums = context.checked.program.enums;
  const Type type = Type::of(ir::TypeKind::Enum, static_cast<Index>(enums.size()));
  enums.push_back({std::string(name), {values.begin(), values.end()}});
  context.names.predeclare(name, {.kind = Symbol::Kind::Type, .type = type});
  for (std::int32_t value = 0; const std::string_view each : values)
    context.names.predeclare(each, {.kind = Symbol::Kind::Constant, .type = type, .value = value++});
  return type;
}

/// The names that a text calls. Those of methods are without their structs.
void gather_calls(syntax::Child node, std::vector<std::string_view>& names) {
  const auto* const expr = std::get_if<const syntax::Expr*>(&node);
  if (const auto* const call = expr != nullptr ? std::get_if<syntax::Call>(&(*expr)->node) : nullptr)
    names.emplace_back(call->callee.text);
  for (const syntax::Child child : syntax::children(node)) gather_calls(child, names);
}

// What a transaction may hold depends on whether it reaches an `sql`, so that must be known before any call
// is resolved. `Effects` tests it afterwards.
void find_querying_names(Context& context, const syntax::Model& model) {
  std::multimap<std::string_view, std::string_view> callers;
  for (const syntax::Function& function : model.functions) {
    std::vector<std::string_view> callees;
    gather_calls(function.body.get(), callees);
    const std::string_view name = function.name.text;
    for (const std::string_view callee : callees) callers.emplace(callee, name.substr(name.find('.') + 1));
  }
  for (std::vector<std::string_view> pending{"sql"}; !pending.empty();) {
    const std::string_view name = pending.back();
    pending.pop_back();
    if (!context.database.querying_names.insert(name).second) continue;
    for (auto [at, end] = callers.equal_range(name); at != end; ++at) pending.push_back(at->second);
  }
}

/// Null after an error.
sql::Statement* check_statement(Context& context, const syntax::Call& call, Place place, Type wanted) {
  const syntax::Expr& expr = *call.arguments.front();
  const auto* const text = std::get_if<syntax::StringLiteral>(&expr.node);
  DatabaseContext& database = context.database;
  context.effects.note(Effect::Queries, place, "uses", "sql");
  if (text == nullptr || text->places.empty()) {
    context.error(expr.place, "the text of `sql` must be a string; put a value into it as `:name`");
    return nullptr;
  }
  if (!database.catalog) {
    if (!database.has_errors) context.error(place, "`sql` needs a `database` block");
    return nullptr;
  }
  SqlHost host(context, *text, false);
  try {
    const bool is_known = wanted == int_type || wanted == bool_type || wanted.is(ir::TypeKind::Enum);
    const Index index = database.catalog->add_statement(text->value, host,
                                                        is_known ? std::optional(wanted.value) : std::nullopt,
                                                        context.effects.is_in_init());
    context.checked.statements[&expr] = {index, std::move(host.arguments)};
    sql::Statement& statement = database.catalog->statement(index);
    if (statement.locks()) context.effects.note(Effect::LocksRows, place, "locks or changes rows by", "sql");
    return &statement;
  } catch (const sql::Refusal& refusal) {
    host.report(refusal);
    return nullptr;
  }
}

Type type_of_output(Context& context, const sql::Statement::Output& output, Place place) {
  if (output.type.kind != ir::TypeKind::Enum || output.type.index != no_index) return Type::of(output.type);
  return context.error(place,
                       "nothing so far says which enum this text holds; give its column a `DEFAULT`, or a "
                       "`CHECK` that names a value");
}

}  // namespace

void declare_database_names(Context& context, const syntax::Model& model) {
  if (model.databases.empty() && !model.has_named_form) return;
  DatabaseContext& database = context.database;
  database.level_type = declare_enum(context, "IsolationLevel", sql::level_names);
  context.names.predeclare("snapshot", {.kind = Symbol::Kind::Constant,
                                        .type = database.level_type,
                                        .value = static_cast<std::int32_t>(sql::Level::RepeatableRead)});
  if (model.databases.empty()) return;
  database.error_type = declare_enum(context, "SqlError", sql::error_names);
  find_querying_names(context, model);
}

void check_database(Context& context, const syntax::Model& model) {
  if (model.databases.empty()) return;
  const ir::Semantics& semantics = context.checked.program.semantics;
  const Place place = model.databases.front().place;
  if (semantics.granularity != ir::Granularity::Access)
    context.error(place, "a model with a database needs `access` granularity");
  if (semantics.has_weak_memory()) context.error(place, "a model with a database needs the memory `sc`");

  DatabaseContext& database = context.database;
  database.catalog = std::make_shared<sql::Catalog>();
  for (const syntax::Database& block : model.databases) {
    for (const syntax::ExprPtr& expr : block.statements) {
      const auto& text = std::get<syntax::StringLiteral>(expr->node);
      SqlHost host(context, text, true);
      try {
        if (const std::optional index = database.catalog->add_setup(text.value, host)) {
          context.checked.statements[expr.get()] = {*index};
          context.checked.setup.push_back(expr.get());
        }
      } catch (const sql::Refusal& refusal) {
        host.report(refusal);
        database.has_errors = true;
        break;
      }
    }
    database.has_errors |= !block.is_whole;
  }
  if (!database.has_errors && database.catalog->database.tables.empty())
    context.error(place, "a database needs a table, as in \"CREATE TABLE t (id int PRIMARY KEY)\";");
  // One table that is missing would make an error of each statement that uses it.
  if (database.has_errors) database.catalog.reset();
}

void finish_database(Context& context) {
  if (!context.database.catalog) return;
  context.checked.program.database =
      std::make_shared<const sql::Database>(std::move(*context.database.catalog).finish());
}

Type check_sql(Context& context, const syntax::Call& call, Place place) {
  const auto hint = context.database.wanted.find(&call);
  Type wanted = hint == context.database.wanted.end() ? error_type : hint->second;
  const bool has_default = call.arguments.size() > 1;
  const bool is_dropped = wanted == void_type && !has_default;
  if (has_default) wanted = check_value(context, *call.arguments.back());
  sql::Statement* const statement = check_statement(context, call, place, wanted);
  if (statement == nullptr) return error_type;
  if (is_dropped) return void_type;
  if (statement->outputs.size() > 1 || (statement->outputs.empty() && has_default)) {
    return context.error(place, "this gives {} columns, and a value needs one{}", statement->outputs.size(),
                         statement->outputs.empty() ? "" : "; `for (row : sql(...))` gives whole rows");
  }
  statement->gives = statement->outputs.empty() ? Gives::Count
                     : has_default              ? Gives::ValueOrDefault
                                                : Gives::OneValue;
  if (statement->outputs.empty()) return int_type;
  const Type type = type_of_output(context, statement->outputs.front(), place);
  if (has_default) require_fit(context, *call.arguments.back(), wanted, type, "the value for no row");
  return type;
}

void expect_sql_type(Context& context, const syntax::Expr& expr, Type type) {
  if (const syntax::Call* const call = sql_call_in(context, expr)) context.database.wanted[call] = type;
}

bool check_row_counter(Context& context, const syntax::Counter& counter) {
  const syntax::Domain& domain = counter.domain;
  const syntax::Call* const call =
      domain.first && !domain.last ? sql_call_in(context, *domain.first) : nullptr;
  if (call == nullptr || call->arguments.size() != 1) return false;
  sql::Statement* const statement = check_statement(context, *call, domain.place, error_type);
  // The number of rows that a statement has changed is no domain that anyone means.
  if (statement != nullptr && statement->outputs.empty())
    context.error(domain.place, "this statement gives no rows; add `RETURNING`");
  if (counter.type)
    context.error(counter.type->base.place, "a row has a type of its own; leave this one out");
  std::vector<std::string> fields;
  std::vector<ir::Type> parts;
  for (const sql::Statement::Output& output :
       statement != nullptr ? std::span(statement->outputs) : std::span<sql::Statement::Output>{}) {
    if (!output.name.empty() && std::ranges::count(fields, output.name) > 0)
      context.error(domain.place, "two of these columns are named `{}`; rename one with `AS`", output.name);
    fields.push_back(output.name);
    parts.push_back(type_of_output(context, output, domain.place).value);
    statement->gives = Gives::Rows;
  }
  const Type type =
      parts.empty()
          ? error_type
          : Type::of(ir::record_type(context.checked.program, "row", std::move(fields), std::move(parts)));
  context.checked.meanings[domain.first->id] = {.type = type, .builtin = Builtin::Sql};
  context.checked.domains[&domain] = {.kind = DomainMeaning::Kind::Rows, .type = type};
  context.bind(counter.name, type);
  return true;
}

TransactionMeaning check_form(Context& context, const syntax::Transaction& node, Place place) {
  using Form = syntax::TransactionForm;
  std::vector<std::string_view> callees;
  if (!context.database.querying_names.empty()) gather_calls(node.body.get(), callees);
  TransactionMeaning meaning{.form = node.form,
                             .uses_sql = std::ranges::any_of(callees, [&](std::string_view name) {
                               return context.database.querying_names.contains(name);
                             })};
  if (node.form == Form::Snapshot) meaning.level = sql::Level::RepeatableRead;
  if (node.named_form) {
    const std::optional value =
        check_constant(context, *node.named_form, context.database.level_type, "the form of a transaction");
    meaning.level = static_cast<sql::Level>(value.value_or(0));
    meaning.form = std::array{Form::ReadCommitted, Form::Snapshot, Form::Plain}.at(
        static_cast<std::size_t>(meaning.level));
  }
  if (meaning.uses_sql && node.form == Form::NoWar)
    context.error(place, "a transaction with `sql` is `read_committed`, `repeatable_read` or `serializable`");
  if (meaning.uses_sql && !node.alternatives.empty())
    context.error(node.alternatives.front()->place, "a transaction with `sql` cannot have `orelse`");
  if (!meaning.uses_sql && node.handler)
    context.error(node.error.place, "only a transaction that can reach an `sql` has errors to `catch`");
  return context.checked.transactions[&node] = meaning;
}

}  // namespace heddle::compiler
