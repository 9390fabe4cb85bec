#include <algorithm>
#include <array>
#include <variant>

#include "frontend/base/text.hpp"
#include "frontend/heddle/compile/check/rules.hpp"

namespace heddle::compiler {
namespace {

struct Operation {
  std::string_view name;
  Builtin builtin;
  std::size_t fewest;  ///< Arguments.
  std::size_t most;
  std::optional<Effect> effect;
  std::string_view usage;
};

constexpr auto operations = std::to_array<Operation>({
    {"assert", Builtin::Assert, 1, 2, std::nullopt, "`assert(e)` or `assert(e, \"why\")`"},
    {"assume", Builtin::Assume, 1, 1, Effect::Chooses, "`assume(e)`"},
    {"await", Builtin::Await, 1, 1, Effect::Awaits, "`await(e)`"},
    {"lock", Builtin::Lock, 1, 1, Effect::Synchronises, "`lock(m)`"},
    {"unlock", Builtin::Unlock, 1, 1, Effect::Synchronises, "`unlock(m)`"},
    {"trylock", Builtin::TryLock, 1, 1, Effect::Synchronises, "`trylock(m)`"},
    {"down", Builtin::Down, 1, 1, Effect::Synchronises, "`down(s)`"},
    {"up", Builtin::Up, 1, 1, Effect::Synchronises, "`up(s)`"},
    {"wait", Builtin::Wait, 1, 2, Effect::Waits, "`wait(c, m)` or `wait(p)`"},
    {"signal", Builtin::Signal, 1, 1, Effect::Synchronises, "`signal(c)`"},
    {"broadcast", Builtin::Broadcast, 1, 1, Effect::Synchronises, "`broadcast(c)`"},
    {"notify", Builtin::Notify, 1, 1, Effect::Synchronises, "`notify(p)`"},
    {"notify_all", Builtin::NotifyAll, 1, 1, Effect::Synchronises, "`notify_all(p)`"},
    {"join", Builtin::Join, 1, 1, Effect::Joins, "`join(t)`"},
    {"cas", Builtin::Cas, 3, 3, Effect::Synchronises, "`cas(place, old, new)`"},
    {"exchange", Builtin::Exchange, 2, 2, Effect::Synchronises, "`exchange(place, value)`"},
    {"fetch_add", Builtin::FetchAdd, 2, 2, Effect::Synchronises, "`fetch_add(place, n)`"},
    {"release", Builtin::Release, 1, 1, std::nullopt, "`release(place)`"},
});

/// Functions of other languages, and what does their job here.
struct Foreign {
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view no_output = "a model prints nothing, but `heddle outcomes` lists final values";
constexpr std::string_view no_delay = "leave it out, since every timing is explored";

constexpr auto foreign_functions =
    std::to_array<Foreign>({{"P", "write `down(s)`"},
                            {"V", "write `up(s)`"},
                            {"sem_wait", "write `down(s)`"},
                            {"sem_post", "write `up(s)`"},
                            {"acquire", "write `lock(m)` or `down(s)`"},
                            {"pthread_mutex_lock", "write `lock(m)`"},
                            {"pthread_mutex_unlock", "write `unlock(m)`"},
                            {"compareAndSet", "write `cas(place, old, new)`"},
                            {"compare_and_swap", "write `cas(place, old, new)`"},
                            {"test_and_set", "write `exchange(place, true)`"},
                            {"malloc", "write `new Node()`"},
                            {"free", "write `delete p;`"},
                            {"rand", "write `choose(low..high)`"},
                            {"random", "write `choose(low..high)`"},
                            {"printf", no_output},
                            {"print", no_output},
                            {"println", no_output},
                            {"sleep", no_delay},
                            {"yield", no_delay}});

Index find_function(const Context& context, const std::string& name) {
  const Symbol* symbol = context.names.find(name);
  return symbol != nullptr && symbol->kind == Symbol::Kind::Function ? symbol->index : no_index;
}

/// The type of a variable, field or element, found without checking it; for anything else, an error.
Type glance_at(const Context& context, const syntax::Expr& expr) {
  if (const auto* name = std::get_if<syntax::Name>(&expr.node)) {
    if (const Names::Binding* binding = context.names.find_local(name->text)) return binding->local->type;
    const Symbol* symbol = context.names.find(name->text);
    return symbol != nullptr && symbol->kind == Symbol::Kind::Variable ? context.type_of(symbol->index)
                                                                       : error_type;
  }
  if (const auto* member = std::get_if<syntax::Member>(&expr.node)) {
    const Type object = glance_at(context, *member->object);
    const Index field = object.is(ir::TypeKind::Reference)
                            ? context.find_field(object.value.index, member->field.text)
                            : no_index;
    return field == no_index ? error_type : context.type_of(field);
  }
  if (const auto* index = std::get_if<syntax::Index>(&expr.node)) {
    const Type array = glance_at(context, *index->array);
    const ir::Shape* shape = context.shape_of(array);
    return shape != nullptr && shape->kind == ir::ShapeKind::Array ? context.type_of(shape->variables.back())
                                                                   : array;
  }
  return error_type;
}

void check_arguments(Context& context, const syntax::Call& call, const Routine& callee) {
  const std::size_t wanted = callee.parameters.size();
  if (call.arguments.size() != wanted) {
    context.error(call.callee.place, "`{}` takes {} argument{}, not {}", callee.name, wanted,
                  wanted == 1 ? "" : "s", call.arguments.size());
    return;
  }
  for (std::size_t i = 0; i < wanted; ++i) {
    const Local& parameter = *callee.parameters[i];
    check_as(context, *call.arguments[i], parameter.type,
             fmt::format("the argument `{}` of `{}`", parameter.name, callee.name));
  }
}

/// Checks the first argument of `cas`, `exchange` or `fetch_add`.
Type check_volatile_place(Context& context, const syntax::Call& call) {
  const syntax::Expr& expr = *call.arguments[0];
  const Type type = check_value(context, expr);
  if (type.is_error()) return type;
  const Index index = context.checked[expr].variable;
  if (index == no_index)
    return context.error(expr.place, "`{}` needs a `volatile` global, field or element of one",
                         call.callee.text);
  const ir::Variable& variable = context.checked.program.variables[index];
  if (variable.is_element) {
    context.error(
        expr.place,
        "`{}` needs a `volatile` place, and the elements of a heap array are plain; use a fixed array",
        call.callee.text);
  } else if (!variable.is_volatile) {
    context.error(expr.place, "`{}` needs `{}` to be declared `volatile`", call.callee.text, variable.name);
  }
  return type;
}

Type check_update(Context& context, const syntax::Call& call, Builtin builtin) {
  Type type = check_volatile_place(context, call);
  if (builtin == Builtin::FetchAdd) {
    require_fit(context, *call.arguments[0], type, int_type, "the place of `fetch_add`");
    type = int_type;
  }
  for (std::size_t i = 1; i < call.arguments.size(); ++i) {
    check_as(context, *call.arguments[i], type, fmt::format("this argument of `{}`", call.callee.text));
  }
  return builtin == Builtin::Cas ? bool_type : type;
}

void check_assertion(Context& context, const syntax::Call& call) {
  check_as(context, *call.arguments[0], bool_type, "the condition of `assert`");
  if (call.arguments.size() == 2 && !std::holds_alternative<syntax::StringLiteral>(call.arguments[1]->node)) {
    context.error(call.arguments[1]->place, "the second argument of `assert` must be a string");
  }
}

void check_wait(Context& context, const syntax::Call& call) {
  const syntax::Expr& first = *call.arguments[0];
  if (call.arguments.size() == 2) {
    check_synchroniser(context, first, condition_type, "wait");
    check_synchroniser(context, *call.arguments[1], mutex_type, "wait");
  } else if (glance_at(context, first) == semaphore_type) {
    context.error(first.place, "`wait` does not take a semaphore; a semaphore has `down` and `up`");
  } else {
    check_monitor(context, first, "wait");
  }
}

void check_release(Context& context, const syntax::Expr& expr, Place place) {
  if (glance_at(context, expr).value.is_synchroniser()) {
    context.error(place, "`release` is for the reads of a transaction; write `unlock(m)` or `up(s)`");
  } else if (!check_value(context, expr).is_error() && context.checked[expr].variable == no_index) {
    context.error(expr.place, "`release` needs a global, a field or an element of one");
  } else if (const Index index = context.checked[expr].variable; index != no_index) {
    ir::Variable& variable = context.checked.program.variables[index];
    variable.is_released = variable.is_relaxed = true;
    context.effects.forget_read(expr.place);
  }
  context.effects.note_relaxation(place, "release");
}

Type check_operation(Context& context, const syntax::Call& call, Builtin builtin, Place place) {
  const syntax::Expr& first = *call.arguments[0];
  const std::string& name = call.callee.text;
  switch (builtin) {
    case Builtin::Assert: check_assertion(context, call); break;
    case Builtin::Assume: check_as(context, first, bool_type, "the condition of `assume`"); break;
    case Builtin::Await: check_pure_condition(context, first, "the condition of `await`"); break;
    case Builtin::TryLock: check_synchroniser(context, first, mutex_type, name); return bool_type;
    case Builtin::Lock:
    case Builtin::Unlock: check_synchroniser(context, first, mutex_type, name); break;
    case Builtin::Down:
    case Builtin::Up: check_synchroniser(context, first, semaphore_type, name); break;
    case Builtin::Wait: check_wait(context, call); break;
    case Builtin::Signal:
    case Builtin::Broadcast: check_synchroniser(context, first, condition_type, name); break;
    case Builtin::Notify:
    case Builtin::NotifyAll: check_monitor(context, first, name); break;
    case Builtin::Join: check_as(context, first, thread_type, "the argument of `join`"); break;
    case Builtin::Cas:
    case Builtin::Exchange:
    case Builtin::FetchAdd: return check_update(context, call, builtin);
    case Builtin::Release: check_release(context, first, place); break;
  }
  return void_type;
}

/// The operation of the language that a call stands for, or null.
const Operation* find_operation(const Context& context, const syntax::Call& call) {
  const auto* operation = std::ranges::find(operations, call.callee.text, &Operation::name);
  if (operation == operations.end()) return nullptr;
  if (find_function(context, call.callee.text) == no_index && !context.open_names.contains(call.callee.text))
    return operation;
  return !call.arguments.empty() && glance_at(context, *call.arguments[0]).value.is_synchroniser() ? operation
                                                                                                   : nullptr;
}

}  // namespace

Index require_function(Context& context, const syntax::Identifier& name) {
  if (const Index function = find_function(context, name.text); function != no_index) {
    context.uses.emplace_back(name.place, context.checked.routines[function].place);
    return function;
  }
  if (context.open_names.contains(name.text)) return no_index;
  const auto* foreign = std::ranges::find(foreign_functions, name.text, &Foreign::name);
  const bool is_operation = std::ranges::find(operations, name.text, &Operation::name) != operations.end();
  if (is_operation || context.names.find(name.text) != nullptr ||
      context.names.find_local(name.text) != nullptr) {
    context.error(name.place, "`{}` is not a function of the model", name.text);
  } else if (foreign != foreign_functions.end()) {
    context.error(name.place, "unknown function `{}`; {}", name.text, foreign->advice);
  } else {
    std::vector<std::string> known = context.names.all(Symbol::Kind::Function);
    for (const Operation& operation : operations) known.emplace_back(operation.name);
    context.error(name.place, "unknown function `{}`{}", name.text, did_you_mean(name.text, known));
  }
  return no_index;
}

bool is_operation(std::string_view name) {
  return std::ranges::find(operations, name, &Operation::name) != operations.end();
}

Meaning check_call(Context& context, const syntax::Call& call, Place place) {
  if (const Operation* operation = find_operation(context, call)) {
    if (call.arguments.size() < operation->fewest || call.arguments.size() > operation->most) {
      return {context.error(place, "wrong number of arguments: write {}", operation->usage)};
    }
    if (operation->effect) context.effects.note(*operation->effect, place, "uses", operation->name);
    return {.type = check_operation(context, call, operation->builtin, place), .builtin = operation->builtin};
  }
  const Index function = require_function(context, call.callee);
  if (function == no_index && context.open_names.contains(call.callee.text)) {
    for (const syntax::ExprPtr& argument : call.arguments) check_value(context, *argument);
  }
  if (function == no_index) return {};
  const Routine& callee = context.checked.routines[function];
  check_arguments(context, call, callee);
  context.effects.note_call(function, place);
  return {.type = callee.result, .function = function};
}

Meaning check_spawn(Context& context, const syntax::Call& call, Place place) {
  context.effects.note(Effect::Spawns, place, "uses", "spawn");
  const Index function = require_function(context, call.callee);
  if (function != no_index) check_arguments(context, call, context.checked.routines[function]);
  return {.type = thread_type, .function = function};
}

}  // namespace heddle::compiler
