#include "frontend/heddle/compile/check/rules.hpp"

namespace heddle::compiler {
namespace {

void check_signature(Context& context, const syntax::Function& function, Routine& routine) {
  routine.result = context.resolve(function.result);
  if (routine.result != void_type) routine.result = context.resolve_value(function.result);
  for (const syntax::Variable& parameter : function.parameters) {
    routine.parameters.push_back(&context.add_local(parameter.name, context.resolve_value(parameter.type)));
  }
  if (function.is_method) routine.parameters.front()->read_only = true;
}

}  // namespace

void check_function(Context& context, Index index) {
  const Routine& routine = context.checked.routines[index];
  context.effects.start(index);
  if (context.names.in_specification()) {
    context.effects.enter(Restriction::Specification, "a specification");
  } else if (routine.is_atomic) {
    context.effects.note(Effect::Isolates, routine.place, "is declared", "atomic");
    context.effects.enter(Restriction::Atomic, fmt::format("the `atomic` function `{}`", routine.name));
  }
  if (routine.has_this && routine.parameters.front()->type.is(ir::TypeKind::Reference))
    context.owner = routine.parameters.front()->type.value.index;
  if (routine.is_synchronized && context.owner != no_index) {
    context.effects.note(Effect::Synchronises, routine.place, "is declared", "synchronized");
    context.use_as_monitor(context.owner);
  }
  check_body(context, routine);
  context.owner = no_index;
  if (routine.is_atomic) context.effects.leave();
  context.effects.start(no_index);
}

Index name_functions(Context& context, std::span<const syntax::Function> functions) {
  const auto first = static_cast<Index>(context.checked.routines.size());
  for (const syntax::Function& function : functions) {
    const Index index =
        context.add_routine({.name = function.name.text,
                             .place = function.name.place,
                             .body = function.body.get(),
                             .is_atomic = function.is_atomic || context.names.in_specification(),
                             .is_synchronized = function.is_synchronized,
                             .has_this = function.is_method});
    context.names.declare(function.name, {.kind = Symbol::Kind::Function, .index = index});
  }
  return first;
}

void check_functions(Context& context, std::span<const syntax::Function> functions, Index first) {
  for (Index i = 0; i < functions.size(); ++i)
    check_signature(context, functions[i], context.checked.routines[first + i]);
  for (Index i = 0; i < functions.size(); ++i) check_function(context, first + i);
}

}  // namespace heddle::compiler
