// The part of `Binder` for expressions.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "frontend/base/text.hpp"
#include "frontend/sql/binder.hpp"

namespace heddle::sql {
namespace {

using Kind = Expression::Kind;

constexpr Type integer_type{ir::TypeKind::Int};
constexpr Type boolean_type{ir::TypeKind::Bool};

Width widest_operand(const Expression& expression) {
  return std::ranges::max_element(expression.operands, {}, &Expression::width)->width;
}

}  // namespace

Binder::Binder(Catalog& catalog, Host& host, std::string_view text, const std::vector<Token>& tokens)
    : catalog_(&catalog), database_(&catalog.database), host_(&host) {
  std::size_t done = tokens.front().span.begin;
  std::size_t end = done;
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::End && text[token.span.begin] != ';') end = token.span.end;
    if (token.kind != Token::Kind::Parameter) continue;
    const auto [entry, is_new] = parameters_.try_emplace(token.text);
    if (is_new) {
      const Host::Meaning meaning = host.parameter(token);
      entry->second = {meaning.constant ? Expression{.value = *meaning.constant}
                                        : Expression{Expression::Kind::Register, statement_.arguments++},
                       meaning.type};
    }
    statement_.text.pieces.emplace_back(text.substr(done, token.span.begin - done));
    statement_.text.parameters.push_back(entry->second);
    done = token.span.end;
  }
  statement_.text.pieces.emplace_back(text.substr(done, end - done));
  statement_.registers = statement_.arguments;
}

std::string Binder::describe(Type type) const {
  if (type.kind != ir::TypeKind::Enum) return type.kind == ir::TypeKind::Bool ? "a boolean" : "an integer";
  const std::optional known = catalog_->resolve(type);
  return known ? "a name of " + host_->spell(*known) : "a text";
}

void Binder::require_fit(Type found, Type wanted, Span span, const std::string& role) {
  if (!catalog_->unify(found, wanted))
    throw Refusal(span, fmt::format("{} must be {}, not {}", role, describe(wanted), describe(found)));
}

void Binder::require_order(Type type, Span span) {
  if (type.kind == ir::TypeKind::Enum)
    throw Refusal(span, "a text has no order here; only `=`, `<>` and `IN` apply");
}

Type Binder::joined(Type so_far, Type next, Span span) {
  if (const std::optional both = catalog_->unify(so_far, next)) return *both;
  throw Refusal(span,
                fmt::format("this is {}, but what it goes with is {}", describe(next), describe(so_far)));
}

Type Binder::alike(std::span<const tree::Term> terms, std::vector<Expression>& bound) {
  Type type;
  for (const tree::Term& each : terms) {
    Typed typed = term(each);
    type = joined(type, typed.type, each.span);
    bound.push_back(std::move(typed.expression));
  }
  return type;
}

Expression Binder::term_as(const tree::Term& written, Type wanted, const std::string& role) {
  Typed typed = term(written);
  require_fit(typed.type, wanted, written.span, role);
  return std::move(typed.expression);
}

Binder::Typed Binder::term(const tree::Term& written) {
  if (written.form == tree::Term::Form::Leaf) return leaf(written);
  if (written.form == tree::Term::Form::Column) return column(written);
  if (written.form == tree::Term::Form::Aggregate) return aggregate(written);
  Typed result{{.kind = written.kind}, boolean_type};
  std::vector<Expression>& operands = result.expression.operands;
  switch (written.kind) {
    case Kind::Constant:
    case Kind::Register:
    case Kind::Operator: return operation(written);
    case Kind::And:
    case Kind::Or:
      for (const tree::Term& each : written.operands)
        operands.push_back(term_as(each, boolean_type, "an operand of `AND` or `OR`"));
      break;
    case Kind::IsNull:
    case Kind::In: alike(written.operands, operands); break;
    case Kind::Between: require_order(alike(written.operands, operands), written.span); break;
    case Kind::Coalesce:
      for (const tree::Term& each : written.operands) {
        Typed typed = operands.empty() ? term(each) : guarded_term(each);
        result.type = joined(operands.empty() ? Type{} : result.type, typed.type, each.span);
        operands.push_back(std::move(typed.expression));
      }
      result.expression.width = widest_operand(result.expression);
      break;
    case Kind::Case:
    case Kind::CaseOf: return choice(written);
    case Kind::Scalar:
    case Kind::Exists:
    case Kind::InQuery: return subquery(written);
  }
  return result;
}

Binder::Typed Binder::guarded_term(const tree::Term& written) {
  ++guards_;
  Typed typed = term(written);
  --guards_;
  return typed;
}

Binder::Typed Binder::leaf(const tree::Term& written) {
  const Token& token = written.token;
  if (token.kind == Token::Kind::Parameter) {
    const Text::Parameter& parameter = parameters_.at(token.text);
    return {parameter.value, catalog_->type_of(parameter.type)};
  }
  if (token.kind == Token::Kind::Text) {
    if (const std::optional name = host_->enum_name(token.text))
      return {{.value = name->constant.value_or(0)}, catalog_->type_of(name->type)};
    throw Refusal(token.span, fmt::format("a text must be the name of an enum's value, and no enum has `{}`",
                                          printable(token.text.substr(0, 40))));
  }
  if (token.kind == Token::Kind::Number) {
    std::int32_t value = 0;
    const char* const last = token.text.data() + token.text.size();
    const auto [end, error] = std::from_chars(token.text.data(), last, value);
    if (end != last) throw Refusal(token.span, "only whole numbers are supported");
    if (error != std::errc()) throw Refusal(token.span, "this number does not fit in 32 bits");
    return {{.value = value}, integer_type};
  }
  if (token.text == "default") throw Refusal(token.span, "`DEFAULT` can only be the whole value of a column");
  return token.text == "null" ? Typed{} : Typed{{.value = token.text == "true" ? 1 : 0}, boolean_type};
}

Binder::Typed Binder::column(const tree::Term& written) {
  const Token& name = written.token;
  if (written.is_star()) throw Refusal(written.span, "`*` can only be a whole result");
  std::vector<std::string> known;
  for (std::size_t depth = scopes_.size(); depth-- > 0;) {
    const Visible* owner = nullptr;
    for (const Visible& each : scopes_[depth].tables) {
      const std::size_t before = known.size();
      if (written.qualifier) {
        known.push_back(each.alias);
      } else {
        for (const Column& other : database_->tables[each.table].columns) known.push_back(other.name);
      }
      if (std::ranges::count(std::span(known).subspan(before), written.qualifier.value_or(name).text) == 0)
        continue;
      if (owner != nullptr)
        throw Refusal(name.span,
                      fmt::format("`{0}` is ambiguous; write `{1}.{0}` or `{2}.{0}`", printable(name.text),
                                  printable(owner->alias), printable(each.alias)));
      owner = &each;
    }
    if (owner != nullptr)
      return mention(depth, *owner, catalog_->column_named(owner->table, name), written.span);
  }
  const Token& unknown = written.qualifier ? *written.qualifier : name;
  throw Refusal(unknown.span,
                fmt::format("there is no {} `{}` here{}", written.qualifier ? "table" : "column",
                            printable(unknown.text), did_you_mean(unknown.text, known)));
}

Binder::Typed Binder::mention(std::size_t depth, const Visible& owner, Index position, Span span) {
  Scope& scope = scopes_[depth];
  ++scope.mentions;
  if (scope.takes_aggregates && !scope.in_aggregate && !scope.bare_column) scope.bare_column = span;
  for (Scope& inner : std::span(scopes_).subspan(depth + 1)) {
    inner.is_correlated = true;
    ++inner.outer_mentions;
  }
  return {{.kind = Expression::Kind::Register,
           .value = owner.first + position,
           .width = database_->tables[owner.table].columns[position].width},
          catalog_->column_types[owner.table][position]};
}

Binder::Typed Binder::aggregate(const tree::Term& written) {
  const std::string& name = written.token.text;
  if (scopes_.empty() || !scopes_.back().takes_aggregates || scopes_.back().in_aggregate)
    throw Refusal(written.span,
                  fmt::format("`{}` can only be in the results of a `SELECT`, outside any other "
                              "aggregate",
                              name));
  using enum Aggregate::Kind;
  Aggregate result{name == "count" ? Count : name == "sum" ? Sum : name == "min" ? Min : Max, {.value = 1}};
  const std::pair before(scopes_.back().mentions, scopes_.back().outer_mentions);
  scopes_.back().in_aggregate = true;
  for (const tree::Term& argument : written.operands) {
    result.argument = result.kind == Count
                          ? term(argument).expression
                          : term_as(argument, integer_type, fmt::format("the argument of `{}`", name));
  }
  Scope& scope = scopes_.back();
  scope.in_aggregate = false;
  if (scope.mentions == before.first && scope.outer_mentions != before.second)
    throw Refusal(written.span, "an aggregate of an outer query's columns is not supported");
  const Index place = result.result = add_registers(1);
  Width width = result.kind == Count ? Width::Bigint : result.argument.width;
  if (result.kind == Sum) width = width == Width::Integer ? Width::Bigint : Width::Numeric;
  scope.aggregates.push_back(std::move(result));
  return {{.kind = Expression::Kind::Register, .value = place, .width = width}, integer_type};
}

Binder::Typed Binder::operation(const tree::Term& written) {
  const ir::Op op = written.op;
  Typed result{{.kind = Expression::Kind::Operator, .op = op}, boolean_type};
  if (op >= ir::Op::Equal) {
    const Type type = alike(written.operands, result.expression.operands);
    if (op != ir::Op::Equal && op != ir::Op::NotEqual) require_order(type, written.span);
    return result;
  }
  if (op != ir::Op::Not) result.type = integer_type;
  for (const tree::Term& each : written.operands)
    result.expression.operands.push_back(term_as(each, result.type, "this operand"));
  result.expression.width = widest_operand(result.expression);
  if (op == ir::Op::Divide && result.expression.width == Width::Numeric)
    throw Refusal(written.span,
                  "the `sum` of a `bigint` is a `numeric`, and fractions are not supported; divide in the "
                  "model, or make the column an `int`");
  return result;
}

Binder::Typed Binder::choice(const tree::Term& written) {
  Typed result{{.kind = written.kind}};
  const std::size_t first = written.kind == Expression::Kind::CaseOf ? 1 : 0;
  Type tested = first == 0 ? boolean_type : Type{};
  for (std::size_t i = 0; i < written.operands.size(); ++i) {
    Typed typed = i == 0 ? term(written.operands[i]) : guarded_term(written.operands[i]);
    const bool is_result = i + 1 == written.operands.size() || (i > first && (i - first) % 2 == 1);
    Type& type = is_result ? result.type : tested;
    type = joined(type, typed.type, written.operands[i].span);
    if (is_result) result.expression.width = std::max(result.expression.width, typed.expression.width);
    result.expression.operands.push_back(std::move(typed.expression));
  }
  return result;
}

Binder::Typed Binder::subquery(const tree::Term& written) {
  if (defines_) throw Refusal(written.span, "the definition of a table cannot hold a subquery");
  Typed result{{.kind = written.kind}, boolean_type};
  const Type subject = alike(written.operands, result.expression.operands);
  const bool tests_existence = written.kind == Expression::Kind::Exists;
  Results results;
  const Index index = select(*written.query, results, tests_existence);
  result.expression.value = index;

  Query& query = database_->queries[index];
  spans_[index] = written.span;
  if (!scopes_.back().is_correlated && (guards_ == 0 || query.lock != Query::Lock::None)) {
    query.position = static_cast<Index>(statement_.prelude.size());
    statement_.prelude.push_back(index);
  } else if (query.lock != Query::Lock::None) {
    throw Refusal(written.query->lock_span,
                  "a subquery that locks must not use the columns of an outer query");
  }
  if (written.kind == Expression::Kind::InQuery && query.lock != Query::Lock::None && scopes_.size() > 2)
    throw Refusal(written.query->lock_span,
                  "within a subquery, an `IN` whose subquery locks is not supported");
  statement_.reads_late =
      statement_.reads_late || query.position == no_index || query.lock != Query::Lock::None;
  scopes_.pop_back();
  if (tests_existence) return result;

  if (results.types.size() != 1) throw Refusal(written.query->span, "this subquery must give one column");
  const Type type = joined(subject, results.types.front(), written.query->span);
  if (written.kind != Expression::Kind::Scalar) return result;
  result.type = type;
  result.expression.width = results.values.front().width;
  return result;
}

}  // namespace heddle::sql
