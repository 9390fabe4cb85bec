#include <algorithm>
#include <span>

#include "frontend/heddle/compile/check/rules.hpp"
#include "frontend/heddle/compile/limits.hpp"

namespace heddle::compiler {
namespace {

struct Extent {
  std::vector<Index> dimensions;
  Index size = 1;
};

Extent check_extent(Context& context, const syntax::Variable& variable) {
  Extent extent;
  if (variable.dimensions.size() > max_dimensions) {
    context.error(variable.name.place, "`{}` has too many dimensions: the limit is {}", variable.name.text,
                  max_dimensions);
    context.diagnostics.throw_if_any();
  }
  for (const syntax::ExprPtr& expr : variable.dimensions) {
    Index length = check_count(context, *expr, 1, max_array_cells, "the size of a fixed array");
    if (length > max_array_cells / extent.size) {
      context.error(variable.name.place, "`{}` is too large: the limit is {} elements", variable.name.text,
                    max_array_cells);
      length = 1;
    }
    extent.dimensions.push_back(length);
    extent.size *= length;
  }
  context.charge(extent.size, variable.name.place);
  return extent;
}

/// Whether there is a list for each dimension, and none is too long. A shorter one leaves defaults.
bool lists_fit(Context& context, const syntax::Initialiser& initialiser, std::span<const Index> dimensions) {
  if (initialiser.value && dimensions.empty()) return true;
  if (initialiser.value) {
    context.error(initialiser.place, "a fixed array is initialised by a list in braces");
  } else if (dimensions.empty()) {
    context.error(initialiser.place, "a list in braces can initialise only a fixed array");
  } else if (initialiser.elements.size() > dimensions.front()) {
    context.error(initialiser.place, "this list has {} values, but the array has room for {}",
                  initialiser.elements.size(), dimensions.front());
  } else {
    return std::ranges::all_of(initialiser.elements, [&](const syntax::Initialiser& element) {
      return lists_fit(context, element, dimensions.subspan(1));
    });
  }
  return false;
}

std::vector<InitialCell> initial_cells(Context& context, const syntax::Initialiser& initialiser,
                                       const Extent& extent, const syntax::Variable& variable) {
  // A size with an error counts as 1. Checking the list against that would cause a second error.
  const auto is_refused = [&](const syntax::ExprPtr& expr) {
    return context.checked[*expr].constant.value_or(0) < 1;
  };
  if (std::ranges::any_of(variable.dimensions, is_refused) ||
      !lists_fit(context, initialiser, extent.dimensions))
    return {};
  return flatten(initialiser, extent.dimensions);
}

std::int32_t check_initial_value(Context& context, const syntax::Expr& expr, Type type,
                                 const std::string& name) {
  const bool counts = type == semaphore_type;
  const std::string role = fmt::format("the initial value of `{}`", name);
  const std::int32_t value = check_constant(context, expr, counts ? int_type : type, role).value_or(0);
  if (counts && value < 0) context.error(expr.place, "a semaphore cannot start below 0");
  return value;
}

std::vector<std::int32_t> check_initial_values(Context& context, const syntax::Variable& variable, Type type,
                                               const Extent& extent) {
  if (!variable.initialiser) return {};
  const syntax::Initialiser& initialiser = *variable.initialiser;
  std::vector<std::int32_t> values;
  if (type == mutex_type || type == condition_type) {
    context.error(initialiser.place, "{} takes no initial value", context.describe(type));
  } else if (type == semaphore_type && initialiser.value) {
    values.assign(extent.size, check_initial_value(context, *initialiser.value, type, variable.name.text));
  } else {
    for (const InitialCell& initial : initial_cells(context, initialiser, extent, variable)) {
      values.resize(initial.cell);
      values.push_back(check_initial_value(context, *initial.value, type, variable.name.text));
    }
  }
  return values;
}

}  // namespace

Index check_stored_variable(Context& context, const syntax::Variable& variable, Index shape) {
  Type type = context.resolve(variable.type);
  if (type == void_type) type = context.resolve_value(variable.type);
  const Extent extent = check_extent(context, variable);
  return context.add_variable({.name = variable.name.text,
                               .dimensions = extent.dimensions,
                               .size = extent.size,
                               .shape = shape,
                               .initial = check_initial_values(context, variable, type, extent),
                               .is_volatile = variable.is_volatile,
                               .in_specification = context.names.in_specification(),
                               .place = variable.name.place},
                              type);
}

const Local& check_local(Context& context, const syntax::Variable& variable) {
  if (variable.is_volatile) context.error(variable.name.place, "only a global or a field can be `volatile`");
  Local& local = context.add_local(variable.name, context.resolve_value(variable.type));
  const Extent extent = check_extent(context, variable);
  local.dimensions = extent.dimensions;
  local.size = extent.size;
  if (variable.initialiser) {
    const std::string role = fmt::format("the initial value of `{}`", local.name);
    for (const InitialCell& initial : initial_cells(context, *variable.initialiser, extent, variable)) {
      check_as(context, *initial.value, local.type, role);
    }
  }
  context.bring_into_scope(local);
  return local;
}

}  // namespace heddle::compiler
