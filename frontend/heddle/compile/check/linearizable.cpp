#include <algorithm>
#include <array>

#include "frontend/base/text.hpp"
#include "frontend/heddle/compile/check/rules.hpp"

namespace heddle::compiler {
namespace {

struct NamedContainer {
  std::string_view name;
  ir::Container container;
};

constexpr auto containers = std::to_array<NamedContainer>({{"pool", ir::Container::Pool},
                                                           {"queue", ir::Container::Queue},
                                                           {"stack", ir::Container::Stack},
                                                           {"priority_queue", ir::Container::PriorityQueue}});

std::vector<Type> parameter_types(const Routine& routine) {
  std::vector<Type> types;
  types.reserve(routine.parameters.size());
  for (const Local* parameter : routine.parameters) types.push_back(parameter->type);
  return types;
}

bool has_signature(const Routine& routine, Type result, const std::vector<Type>& parameters) {
  return fits(routine.result, result) && std::ranges::equal(parameter_types(routine), parameters, fits);
}

void add_operation(Context& context, ir::Linearizable& result, ir::Operation operation) {
  context.checked.routines[operation.function].operation = static_cast<Index>(result.operations.size());
  result.operations.push_back(operation);
}

ir::Linearizable check_container(Context& context, const syntax::Container& container) {
  ir::Linearizable result{.place = container.place};
  const auto* named = std::ranges::find(containers, container.kind.text, &NamedContainer::name);
  if (named == containers.end()) {
    context.error(container.kind.place,
                  "unknown container `{}`; there are `pool`, `queue`, `stack` and `priority_queue`",
                  container.kind.text);
  } else {
    result.container = named->container;
  }
  if (const Index insert = require_function(context, container.insert); insert != no_index) {
    const Routine& routine = context.checked.routines[insert];
    if (!has_signature(routine, void_type, {int_type})) {
      context.error(container.insert.place, "the function that inserts must be `void {}(int)`", routine.name);
    }
    add_operation(context, result, {.function = insert});
  }
  if (const Index remove = require_function(context, container.remove); remove != no_index) {
    const Routine& routine = context.checked.routines[remove];
    if (!has_signature(routine, int_type, {})) {
      context.error(container.remove.place, "the function that removes must be `int {}()`", routine.name);
    }
    add_operation(context, result, {.function = remove});
  }
  result.empty =
      check_constant(context, *container.empty, int_type, "the value for an empty container").value_or(0);
  return result;
}

/// Pairs a function of the specification with the model's of the same name. If the model has none, the
/// specification itself must call it.
void pair_with_model(Context& context, ir::Linearizable& result, Index specification) {
  const Routine& wanted = context.checked.routines[specification];
  if (context.open_names.contains(wanted.name)) {
    result.operations.push_back({.specification = specification});
    return;
  }
  const Symbol* symbol = context.names.find(wanted.name);
  if (symbol == nullptr || symbol->kind != Symbol::Kind::Function) {
    if (context.effects.is_called(specification)) return;
    context.error(wanted.place, "the model has no function `{}` for this to specify{}", wanted.name,
                  did_you_mean(wanted.name, context.names.all(Symbol::Kind::Function)));
    return;
  }
  if (!has_signature(context.checked.routines[symbol->index], wanted.result, parameter_types(wanted))) {
    context.error(wanted.place,
                  "this must have the parameters and the result of the model's `{}`, on line {}", wanted.name,
                  symbol->place.line);
  }
  const auto is_pointer = [](Type type) { return type.value.is_pointer(); };
  if (is_pointer(wanted.result) || std::ranges::any_of(parameter_types(wanted), is_pointer)) {
    context.error(wanted.place,
                  "a specification shares no object with the model, so `{}` can take and give only `int`, "
                  "`bool` and enum values",
                  wanted.name);
  }
  add_operation(context, result, {.function = symbol->index, .specification = specification});
}

ir::Linearizable check_specification(Context& context, const syntax::Specification& specification) {
  context.names.set_in_specification(true);
  for (const syntax::Variable& variable : specification.variables) {
    context.names.declare(variable.name, {.kind = Symbol::Kind::Variable,
                                          .index = check_stored_variable(context, variable, no_index)});
  }
  const Index first = name_functions(context, specification.functions);
  check_functions(context, specification.functions, first);
  context.names.set_in_specification(false);

  ir::Linearizable result{.place = specification.place};
  for (Index i = 0; i < specification.functions.size(); ++i) pair_with_model(context, result, first + i);
  if (result.operations.empty()) {
    context.error(
        specification.functions.empty() ? specification.place : specification.functions.front().name.place,
        "a specification needs a function with the name of one of the model's");
  }
  return result;
}

}  // namespace

void check_linearizable(Context& context, const syntax::Model& model) {
  std::vector<Place> places;
  places.reserve(model.containers.size() + model.specifications.size());
  for (const syntax::Container& container : model.containers) places.push_back(container.place);
  for (const syntax::Specification& specification : model.specifications)
    places.push_back(specification.place);
  std::ranges::sort(places);
  if (places.size() > 1) {
    context.error(places[1], "a model has at most one `linearizable`, and there is one on line {}",
                  places[0].line);
  } else if (!model.containers.empty()) {
    context.checked.program.linearizable = check_container(context, model.containers.front());
  } else if (!model.specifications.empty()) {
    context.checked.program.linearizable = check_specification(context, model.specifications.front());
  }
}

}  // namespace heddle::compiler
