#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <variant>

#include "frontend/base/text.hpp"
#include "frontend/heddle/compile/check/rules.hpp"

namespace heddle::compiler {
namespace {

using syntax::Expr;

/// Gathers the operands of an expression's operators that are not literals.
void gather_leaves(const Context& context, const Expr& expr, std::vector<const Expr*>& leaves) {
  if (const auto* unary = std::get_if<syntax::Unary>(&expr.node)) {
    gather_leaves(context, *unary->operand, leaves);
  } else if (const auto* binary = std::get_if<syntax::Binary>(&expr.node)) {
    gather_leaves(context, *binary->left, leaves);
    gather_leaves(context, *binary->right, leaves);
  } else if (const auto* choice = std::get_if<syntax::Conditional>(&expr.node)) {
    gather_leaves(context, *choice->condition, leaves);
    gather_leaves(context, *choice->then, leaves);
    gather_leaves(context, *choice->otherwise, leaves);
  } else if (const auto* call = std::get_if<syntax::Call>(&expr.node);
             call != nullptr &&
             (is_arithmetic(context, *call) || record_made_by(context, *call) != nullptr)) {
    for (const syntax::ExprPtr& argument : call->arguments) gather_leaves(context, *argument, leaves);
  } else if (const auto* braces = std::get_if<syntax::Braces>(&expr.node)) {
    for (const syntax::ExprPtr& element : braces->elements) gather_leaves(context, *element, leaves);
  } else if (const auto* member = std::get_if<syntax::Member>(&expr.node)) {
    if (context.enum_named(*member->object) == nullptr) leaves.push_back(&expr);
  } else if (!std::holds_alternative<syntax::IntLiteral>(expr.node) &&
             !std::holds_alternative<syntax::BoolLiteral>(expr.node) &&
             !std::holds_alternative<syntax::NullLiteral>(expr.node)) {
    leaves.push_back(&expr);
  }
}

std::vector<const Expr*> leaves_of(const Context& context, const Expr& expr) {
  std::vector<const Expr*> leaves;
  gather_leaves(context, expr, leaves);
  return leaves;
}

/// Checks an expression that may hold only literals, constants and operators.
Type check_static(Context& context, const Expr& expr, std::string_view role) {
  for (const Expr* leaf : leaves_of(context, expr)) {
    const auto* name = std::get_if<syntax::Name>(&leaf->node);
    if (name == nullptr) {
      const auto* member = std::get_if<syntax::Member>(&leaf->node);
      const auto* type = member != nullptr ? std::get_if<syntax::Name>(&member->object->node) : nullptr;
      if (type != nullptr && context.open_names.contains(type->text)) return error_type;
      return context.error(leaf->place, "{} must be constant", role);
    }
    const Symbol* symbol = context.names.find(name->text);
    if (context.names.find_local(name->text) != nullptr || context.own_field(name->text) != no_index ||
        (symbol != nullptr && symbol->kind == Symbol::Kind::Variable)) {
      return context.error(leaf->place, "{} must be constant, but `{}` is a variable", role, name->text);
    }
  }
  return check_value(context, expr);
}

std::optional<std::int32_t> value_of(Context& context, const Expr& expr) {
  const std::optional<std::int32_t> value = context.checked[expr].constant;
  if (!value && context.checked[expr].type.value.holds_pointers()) {
    context.error(expr.place, "a value that can hold references is constant only if it is the default");
  } else if (!value) {
    context.error(expr.place, "this has no value: it overflows, divides by zero, or shifts outside 0 to 31");
  }
  return value;
}

std::optional<std::int32_t> parse_value(const Context& context, std::string_view text, Type type) {
  if (type != int_type) {
    const std::string prefix = context.spell(type) + ".";
    if (type != bool_type && text.starts_with(prefix)) text.remove_prefix(prefix.size());
    if (type == context.database.level_type && text == "snapshot") text = "repeatable_read";
    const std::vector<std::string> names = context.axis_of(type).names;
    const auto found = std::ranges::find(names, text);
    if (found == names.end()) return std::nullopt;
    return static_cast<std::int32_t>(found - names.begin());
  }
  return parse_integer<std::int32_t>(text);
}

class ConstantDefiner {
 public:
  ConstantDefiner(Context& context, std::span<const syntax::Constant> constants) : context_(&context) {
    for (const syntax::Constant& constant : constants) {
      Symbol* symbol = context.names.declare(constant.name, {.kind = Symbol::Kind::Constant});
      if (symbol == nullptr) continue;
      positions_[constant.name.text] = entries_.size();
      entries_.push_back(
          {.text = &constant, .symbol = symbol, .waiting_for = leaves_of(context, *constant.value)});
    }
  }

  void override_with(const std::string& define) {
    const std::size_t sign = define.find('=');
    const std::string name = define.substr(0, sign);
    if (sign == std::string::npos) {
      context_->error({}, "-D takes NAME=VALUE, not `{}`", printable(define));
    } else if (const auto found = positions_.find(name); found != positions_.end()) {
      entries_[found->second].replacement = define.substr(sign + 1);
    } else if (!context_->open_names.contains(name)) {
      report_unknown(name);
    }
  }

  void define_all() {
    for (Entry& entry : entries_) {
      if (entry.progress == Progress::Untouched) define_with_dependencies(entry);
      context_->checked.program.constants.push_back({.name = entry.text->name.text,
                                                     .type = entry.symbol->type.value,
                                                     .value = entry.symbol->value,
                                                     .overridden = entry.replacement.has_value(),
                                                     .place = entry.text->name.place});
    }
  }

 private:
  enum class Progress : std::uint8_t { Untouched, Started, Defined };

  struct Entry {
    const syntax::Constant* text = nullptr;
    Symbol* symbol = nullptr;
    std::vector<const Expr*> waiting_for;
    std::optional<std::string> replacement;
    Progress progress = Progress::Untouched;
  };

  void report_unknown(const std::string& name) {
    std::vector<std::string> known;
    known.reserve(entries_.size());
    for (const Entry& entry : entries_) known.push_back(entry.text->name.text);
    const std::string list =
        known.empty() ? "the model has none" : fmt::format("the model has `{}`", fmt::join(known, "`, `"));
    context_->error({}, "-D names `{}`, which is not a `const`; {}{}", printable(name), list,
                    did_you_mean(name, known));
  }

  /// A depth-first walk with its own stack, since a chain of constants may be of any length.
  void define_with_dependencies(Entry& root) {
    std::vector<Entry*> stack{&root};
    while (!stack.empty()) {
      Entry& entry = *stack.back();
      entry.progress = Progress::Started;
      if (entry.waiting_for.empty()) {
        define(entry);
        stack.pop_back();
        continue;
      }
      const Expr& leaf = *entry.waiting_for.back();
      entry.waiting_for.pop_back();
      const auto* name = std::get_if<syntax::Name>(&leaf.node);
      const auto found = name == nullptr ? positions_.end() : positions_.find(name->text);
      if (found == positions_.end()) continue;
      Entry& needed = entries_[found->second];
      if (needed.progress == Progress::Untouched) stack.push_back(&needed);
      if (needed.progress == Progress::Started)
        context_->error(leaf.place, "`{}` is defined in terms of itself", found->first);
    }
  }

  void define(Entry& entry) {
    entry.progress = Progress::Defined;
    const Expr& expr = *entry.text->value;
    const Type type = check_static(*context_, expr, "the value of a `const`");
    if (type.is_error()) return;
    if (entry.text->type) {
      require_fit(*context_, expr, type, context_->resolve(*entry.text->type),
                  fmt::format("the value of `{}`", entry.text->name.text));
    }
    if (type != int_type && type != bool_type && !type.is(ir::TypeKind::Enum)) {
      context_->error(expr.place, "a `const` is an `int`, a `bool` or an enum name, not {}",
                      context_->describe(type));
      return;
    }
    const std::optional<std::int32_t> value =
        entry.replacement ? parse_value(*context_, *entry.replacement, type) : value_of(*context_, expr);
    if (value) {
      entry.symbol->type = type;
      entry.symbol->value = *value;
    } else if (entry.replacement) {
      context_->error({}, "-D gives `{}` the value `{}`, which is not {}", entry.text->name.text,
                      printable(*entry.replacement), values_of(type));
    }
  }

  [[nodiscard]] std::string values_of(Type type) const {
    if (type == bool_type) return "a `bool`: `true` or `false`";
    if (type == int_type) return "an `int`";
    return fmt::format("{}: one of `{}`", context_->describe(type),
                       fmt::join(context_->axis_of(type).names, "`, `"));
  }

  Context* context_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string_view, std::size_t> positions_;
};

}  // namespace

void define_constants(Context& context, std::span<const syntax::Constant> constants,
                      std::span<const std::string> defines) {
  ConstantDefiner definer(context, constants);
  for (const std::string& define : defines) definer.override_with(define);
  definer.define_all();
}

bool is_static(const Context& context, const Expr& expr) {
  return std::ranges::all_of(leaves_of(context, expr), [&](const Expr* leaf) {
    const auto* name = std::get_if<syntax::Name>(&leaf->node);
    const Symbol* symbol = name != nullptr ? context.names.find(name->text) : nullptr;
    return symbol != nullptr && symbol->kind == Symbol::Kind::Constant;
  });
}

std::optional<std::int32_t> check_constant(Context& context, const Expr& expr, Type wanted,
                                           std::string_view role) {
  expect_type(context, expr, wanted);
  const Type type = check_static(context, expr, role);
  require_fit(context, expr, type, wanted, role);
  return type.is_error() || !fits(type, wanted) ? std::nullopt : value_of(context, expr);
}

Index check_count(Context& context, const Expr& expr, Index least, Index most, std::string_view role) {
  const std::optional<std::int32_t> count = check_constant(context, expr, int_type, role);
  if (!count) return least;
  if (std::cmp_greater_equal(*count, least) && std::cmp_less_equal(*count, most))
    return static_cast<Index>(*count);
  context.error(expr.place, "{} must be from {} to {}, but it is {}", role, least, most, *count);
  return least;
}

}  // namespace heddle::compiler
