#include <algorithm>
#include <array>
#include <variant>

#include "frontend/heddle/compile/check/rules.hpp"

namespace heddle::compiler {
namespace {

using Kind = DomainMeaning::Kind;

DomainMeaning names_of(const Context& context, Type type) {
  return {.kind = Kind::Names,
          .type = type,
          .size = std::ssize(context.axis_of(type).names),
          .is_unordered = type.is(ir::TypeKind::Symmetric)};
}

/// The domain that is written as the name of a type, if this is one. `hidden_too` looks past locals.
std::optional<DomainMeaning> check_type(Context& context, const syntax::Domain& domain, bool hidden_too) {
  const auto* name = domain.first && !domain.last ? std::get_if<syntax::Name>(&domain.first->node) : nullptr;
  if (name == nullptr) return std::nullopt;
  if (name->text == "bool") return names_of(context, bool_type);
  const Symbol* symbol =
      hidden_too ? context.names.find(name->text) : context.finite_type_named(*domain.first);
  if (symbol != nullptr && symbol->kind == Symbol::Kind::Type && symbol->type.is_finite()) {
    context.uses.emplace_back(domain.place, symbol->place);
    return names_of(context, symbol->type);
  }
  if (name->text != "int" && name->text != "thread" && name->text != "void") return std::nullopt;
  return DomainMeaning{
      .type = context.error(domain.place,
                            "a domain may be `bool`, an enum, or a range such as `0..3`, but not `{}`",
                            name->text)};
}

DomainMeaning check_list(Context& context, const std::vector<syntax::ExprPtr>& list) {
  Type type = null_type;
  for (const syntax::ExprPtr& expr : list) {
    if (type != null_type) expect_type(context, *expr, type);
    const Type found = check_value(context, *expr);
    if (type == null_type) type = found;
  }
  if (type == null_type || type == formula_type)
    type = context.error(list.front()->place, "a list cannot be made of {}", context.describe(type));
  for (const syntax::ExprPtr& expr : list)
    require_fit(context, *expr, context.checked[*expr].type, type, "a value in this list");
  return {.kind = Kind::List, .type = type, .size = std::ssize(list)};
}

DomainMeaning check_bounds(Context& context, const syntax::Expr& low, const syntax::Expr& high) {
  check_as(context, low, int_type, "a bound of a range");
  check_as(context, high, int_type, "a bound of a range");
  DomainMeaning result{.kind = Kind::Range, .type = int_type};
  const std::optional first = context.checked[low].constant;
  const std::optional last = context.checked[high].constant;
  if (first && last) result.size = std::max<std::int64_t>(std::int64_t{*last} - *first + 1, 0);
  return result;
}

DomainMeaning check_number_or_array(Context& context, const syntax::Expr& expr) {
  const Meaning& whole = check_any(context, expr);
  if (whole.type.is_error()) return {};
  if (whole.rank > 1 || (whole.rank == 1 && whole.type.value.is_synchroniser()))
    return {.type =
                context.error(expr.place, "the cells of this array are not values; range over its indices")};
  if (whole.rank == 1) {
    context.effects.note_read(whole, expr.place);
    const auto of_array = [&](const auto& array) {
      return DomainMeaning{.kind = Kind::Array,
                           .type = whole.type,
                           .size = array.dimensions.back(),
                           .cells = whole.variable,
                           .is_unordered = array.axes.back().type.kind == ir::TypeKind::Symmetric};
    };
    return whole.local != nullptr ? of_array(*whole.local)
                                  : of_array(context.checked.program.variables[whole.variable]);
  }
  if (const ir::ValueType* value = context.value_type(whole.type);
      value != nullptr && value->kind != ir::ValueType::Kind::Record) {
    return {.kind = Kind::Collection,
            .type = Type::of(value->parts.front()),
            .whole = whole.type.value,
            .is_unordered = value->kind != ir::ValueType::Kind::List &&
                            ir::holds_ids(context.checked.program, value->parts.front())};
  }
  if (context.is_channel(whole.type)) {
    const ir::Program& program = context.checked.program;
    const ir::ChannelType& channel = program.channel_types[ir::channel_type_of(program, whole.type.value)];
    // To a property the messages are a list. Anywhere else, only a `for` can take them.
    if (!context.effects.is_in_property()) return {.kind = Kind::Channel, .type = Type::of(channel.message)};
    return {.kind = Kind::Collection,
            .type = Type::of(channel.message),
            .whole = program.variables[channel.queue].type,
            .is_unordered = ir::holds_ids(program, channel.message)};
  }
  if (whole.type == int_type) return {.type = int_type, .size = whole.constant};
  const ir::Shape* shape = context.shape_of(whole.type);
  if (shape == nullptr || shape->kind != ir::ShapeKind::Array) {
    return {.type = context.error(
                expr.place,
                "a domain is a number, a range, an enum, `bool`, an array or a collection, not {}",
                context.describe(whole.type))};
  }
  const Index cells = shape->variables.back();
  context.effects.note_read({.variable = cells}, expr.place);
  return {.kind = Kind::Array, .type = context.type_of(cells), .cells = cells};
}

enum class User : std::uint8_t { Loop, Choice, Other };

Type check_domain(Context& context, const syntax::Domain& domain, User user) {
  std::optional<DomainMeaning> result = check_type(context, domain, user == User::Choice);
  if (!result) {
    result = !domain.first ? check_list(context, domain.list)
             : domain.last ? check_bounds(context, *domain.first, *domain.last)
                           : check_number_or_array(context, *domain.first);
  }
  if (result->kind == Kind::Channel && user != User::Loop)
    result = {.type = context.error(domain.place,
                                    "only a property, in its own text, can look at the messages in a "
                                    "channel; `select` takes one that fits")};
  context.checked.domains[&domain] = *result;
  return result->type;
}

void check_stated_type(Context& context, const syntax::Counter& counter, Type type) {
  if (!counter.type || fits(type, context.resolve_value(*counter.type))) return;
  context.error(counter.type->base.place, "each value of this domain is {}", context.describe(type));
}

Family check_range_of_family(Context& context, const syntax::Domain& domain, Index most,
                             std::string_view role) {
  const std::optional low = check_constant(context, *domain.first, int_type, "a bound of a family");
  const std::optional high = check_constant(context, *domain.last, int_type, "a bound of a family");
  if (!low || !high || *high < *low) return {};
  const std::int64_t size = std::int64_t{*high} - *low + 1;
  if (size <= most) return {.size = static_cast<Index>(size), .axis = {.first = *low}};
  context.error(domain.place, "{} must be from 0 to {}, but it is {}", role, most, size);
  return {};
}

}  // namespace

Type check_counter(Context& context, const syntax::Counter& counter, bool is_of_loop) {
  const Type type = check_domain(context, counter.domain, is_of_loop ? User::Loop : User::Other);
  check_stated_type(context, counter, type);
  context.bind(counter.name, type);
  return type;
}

void check_loop_counter(Context& context, const syntax::CountedLoop& loop) {
  if (check_row_counter(context, loop.counter)) {
    context.any_order_loops.push_back({&loop.counter, loop.body.get()});
    return;
  }
  check_counter(context, loop.counter, true);
  if (context.checked.domains[&loop.counter.domain].kind == Kind::Channel)
    context.effects.note(Effect::Synchronises, loop.header, "receives from a channel, by", "for");
  if (!context.checked.domains[&loop.counter.domain].is_unordered) return;
  context.effects.note(Effect::Unordered, loop.header, "runs over symmetric ids in any order, by", "for");
  context.any_order_loops.push_back({&loop.counter, loop.body.get()});
}

Meaning check_choice(Context& context, const syntax::Choose& node, Place place) {
  context.effects.note(Effect::Chooses, place, "uses", "choose");
  return {check_domain(context, node.domain, User::Choice)};
}

Meaning check_choice(Context& context, const syntax::ChooseWhen& node, Place place) {
  context.effects.note(Effect::Chooses, place, "uses", "choose");
  context.effects.note(Effect::Awaits, place, "uses", "when");
  if (node.is_idle) check_idle(context, true, place);
  context.names.open_scope();
  context.effects.enter(Restriction::Pure, "the domain of `choose` with `when`");
  const Type type = check_counter(context, node.counter);
  context.effects.leave();
  check_pure_condition(context, *node.condition, "the condition of `when`");
  context.names.close_scope();
  return {type};
}

Meaning check_quantifier(Context& context, const syntax::Quantifier& node) {
  using enum syntax::QuantifierKind;
  constexpr auto roles = std::to_array<std::string_view>(
      {"the body of `forall`", "the body of `exists`", "the body of `count`", "the body of `sum`"});
  context.names.open_scope();
  check_counter(context, node.counter);
  const bool is_unordered = context.checked.domains[&node.counter.domain].is_unordered;
  if (is_unordered) {
    context.any_order_loops.push_back({&node.counter, node.body.get()});
    context.effects.enter(Restriction::Watched, "", node.body->place);
  }
  check_as(context, *node.body, node.kind == Sum ? int_type : bool_type,
           roles[static_cast<std::size_t>(node.kind)]);
  if (is_unordered) context.effects.leave_watched();
  context.names.close_scope();
  return {node.kind == Count || node.kind == Sum ? int_type : bool_type};
}

Family check_family(Context& context, const syntax::Counter& counter, Index most, std::string_view role) {
  const syntax::Domain& domain = counter.domain;
  Family family;
  if (const std::optional<DomainMeaning> names = check_type(context, domain, false)) {
    family.type = names->type;
    if (!family.type.is_error()) family.axis = context.axis_of(family.type);
    family.size = static_cast<Index>(family.axis.names.size());
    if (family.size > most)
      context.error(domain.place, "{} must be from 0 to {}, but it is {}", role, most, family.size);
  } else if (!domain.first) {
    family.type =
        context.error(domain.place, "a family takes a number, a range, an enum or `bool`, but not a list");
  } else if (domain.last) {
    family = check_range_of_family(context, domain, most, role);
  } else {
    family.size = check_count(context, *domain.first, 0, most, role);
    // A name that is open, or wrong, may have been meant as an enum.
    if (context.checked[*domain.first].type.is_error()) family.type = error_type;
  }
  check_stated_type(context, counter, family.type);
  return family;
}

}  // namespace heddle::compiler
