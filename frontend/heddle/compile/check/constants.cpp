#include <fmt/format.h>

#include <charconv>
#include <unordered_map>
#include <variant>

#include "frontend/base/text.hpp"
#include "frontend/heddle/compile/check/rules.hpp"

namespace heddle::compiler {
namespace {

using syntax::Expr;

/// Gathers the operands of an expression's operators that are not literals.
void gather_leaves(const Expr& expr, std::vector<const Expr*>& leaves) {
  if (const auto* unary = std::get_if<syntax::Unary>(&expr.node)) {
    gather_leaves(*unary->operand, leaves);
  } else if (const auto* binary = std::get_if<syntax::Binary>(&expr.node)) {
    gather_leaves(*binary->left, leaves);
    gather_leaves(*binary->right, leaves);
  } else if (const auto* choice = std::get_if<syntax::Conditional>(&expr.node)) {
    gather_leaves(*choice->condition, leaves);
    gather_leaves(*choice->then, leaves);
    gather_leaves(*choice->otherwise, leaves);
  } else if (!std::holds_alternative<syntax::IntLiteral>(expr.node) &&
             !std::holds_alternative<syntax::BoolLiteral>(expr.node) &&
             !std::holds_alternative<syntax::NullLiteral>(expr.node)) {
    leaves.push_back(&expr);
  }
}

std::vector<const Expr*> leaves_of(const Expr& expr) {
  std::vector<const Expr*> leaves;
  gather_leaves(expr, leaves);
  return leaves;
}

/// Checks an expression that may hold only literals, constants and operators.
Type check_static(Context& context, const Expr& expr, std::string_view role) {
  for (const Expr* leaf : leaves_of(expr)) {
    const auto* name = std::get_if<syntax::Name>(&leaf->node);
    if (name == nullptr) {
      const bool allocates = std::holds_alternative<syntax::NewObject>(leaf->node) ||
                             std::holds_alternative<syntax::NewArray>(leaf->node);
      return context.error(leaf->place, "{} must be constant{}", role,
                           allocates ? "; make the object in `init { }`" : "");
    }
    const Symbol* symbol = context.names.find(name->text);
    if (context.names.find_local(name->text) != nullptr ||
        (symbol != nullptr && symbol->kind == Symbol::Kind::Variable)) {
      return context.error(leaf->place, "{} must be constant, but `{}` is a variable", role, name->text);
    }
  }
  return check_value(context, expr);
}

std::optional<std::int32_t> value_of(Context& context, const Expr& expr) {
  const std::optional<std::int32_t> value = context.checked[expr].constant;
  if (!value)
    context.error(expr.place, "this has no value: it overflows, divides by zero, or shifts outside 0 to 31");
  return value;
}

std::optional<std::int32_t> parse_value(std::string_view text, Type type) {
  if (type == bool_type) {
    if (text != "true" && text != "false") return std::nullopt;
    return text == "true" ? 1 : 0;
  }
  std::int32_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

class ConstantDefiner {
 public:
  ConstantDefiner(Context& context, std::span<const syntax::Constant> constants) : context_(&context) {
    for (const syntax::Constant& constant : constants) {
      Symbol* symbol = context.names.declare(constant.name, {.kind = Symbol::Kind::Constant});
      if (symbol == nullptr) continue;
      positions_[constant.name.text] = entries_.size();
      entries_.push_back({.text = &constant, .symbol = symbol, .waiting_for = leaves_of(*constant.value)});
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
    if (type != int_type && type != bool_type) {
      context_->error(expr.place, "a `const` is an `int` or a `bool`, not {}", context_->describe(type));
      return;
    }
    const std::optional<std::int32_t> value =
        entry.replacement ? parse_value(*entry.replacement, type) : value_of(*context_, expr);
    if (value) {
      entry.symbol->type = type;
      entry.symbol->value = *value;
    } else if (entry.replacement) {
      context_->error({}, "-D gives `{}` the value `{}`, which is not {}", entry.text->name.text,
                      printable(*entry.replacement),
                      type == bool_type ? "a `bool`: `true` or `false`" : "an `int`");
    }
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

std::optional<std::int32_t> check_constant(Context& context, const Expr& expr, Type wanted,
                                           std::string_view role) {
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
