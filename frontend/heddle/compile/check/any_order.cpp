// Decides which loops over symmetric ids, or over the rows of a query, need not be tried in every order.
// docs/internals/values.md has the reasons.

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <variant>

#include "frontend/heddle/compile/check/rules.hpp"
#include "frontend/heddle/syntax/children.hpp"

namespace heddle::compiler {
namespace {

using syntax::BinaryOp;
using syntax::Expr;
using syntax::Stmt;

/// What a round does to a variable. Rounds commute if each variable is used in one way, other than `Other`.
struct Use {
  enum class How : std::uint8_t {
    Reads,
    OwnCell,
    OwnKey,
    Raises,
    Lowers,
    Ors,
    Ands,
    Most,
    Least,
    Adds,
    Removes,
    Sets,
    Other
  };
  How how = How::Reads;
  std::int64_t detail = 0;  ///< The dimension of `OwnCell`, or the constant of `Sets`.

  friend auto operator<=>(const Use&, const Use&) = default;
};
using How = Use::How;

/// Reads the body of a loop, and the functions that it calls. It knows a few harmless constructs, and
/// gives up at any other.
class Rounds {
 public:
  Rounds(const Checked& checked, const std::set<Place>& impure, const AnyOrderLoop& loop)
      : checked_(&checked), impure_(&impure), counter_(loop.counter) {
    const DomainMeaning& domain = checked.domains.at(&loop.counter->domain);
    is_over_rows_ = domain.kind == DomainMeaning::Kind::Rows;
    const bool repeats = is_over_rows_ || domain.kind == DomainMeaning::Kind::Array ||
                         (domain.kind == DomainMeaning::Kind::Collection &&
                          checked.program.value_types[domain.whole.index].kind == ir::ValueType::Kind::Bag);
    if (!repeats) distinct_ = checked.declared.at(&loop.counter->name);
    if (domain.kind == DomainMeaning::Kind::Array) walk(loop.counter->domain.first.get());
    walk(loop.body);
    // Functions wait their turn, since a chain of calls may be of any length.
    in_callee_ = true;
    while (is_known_ && !callees_.empty()) {
      const Routine& callee = checked.routines[callees_.back()];
      callees_.pop_back();
      is_known_ &= !callee.is_synchronized && callee.operation == no_index;
      inner_.insert(callee.parameters.begin(), callee.parameters.end());
      walk(callee.body);
    }
  }

  [[nodiscard]] bool commute() const {
    return is_known_ && std::ranges::all_of(uses_, [&](const auto& entry) {
             const auto& [variable, uses] = entry;
             return inner_.contains(variable.first) || (uses.size() == 1 && uses.begin()->how != How::Other);
           });
  }
  /// Whether they touch nothing but locals, and have no instruction before which a step may end.
  [[nodiscard]] bool are_local() const { return is_known_ && is_local_; }

 private:
  /// Many loops may call one large function, which is read anew for each.
  static constexpr std::size_t most_nodes = 4096;

  using Variable = std::pair<const Local*, Index>;
  static constexpr Variable returned{nullptr, no_index};

  [[nodiscard]] const Meaning& meaning(const Expr& expr) const { return (*checked_)[expr]; }
  [[nodiscard]] bool is_counter(const Expr& expr) const {
    return distinct_ != nullptr && meaning(expr).local == distinct_;
  }

  void walk(syntax::Child child) {
    is_known_ &= ++nodes_ <= most_nodes;
    if (!is_known_) return;
    std::visit(
        [&](const auto* whole) { std::visit([&](const auto& node) { see(node, *whole); }, whole->node); },
        child);
  }
  void walk_children(syntax::Child parent) {
    for (const syntax::Child child : syntax::children(parent)) walk(child);
  }

  /// Notes a use of what `expr` names, and walks its operands.
  void use(const Expr& expr, Use use) {
    const Expr* at = &expr;
    if (meaning(expr).is_part && use.how != How::Reads) use = {How::Other};
    for (; meaning(*at).is_part; at = &container_of(*at)) {
      const auto* index = std::get_if<syntax::Index>(&at->node);
      if (index == nullptr) continue;
      walk(index->index.get());
      if (is_counter(*index->index) && !meaning(*index->array).is_part) use = {How::OwnKey};
    }
    const Meaning& named = meaning(*at);
    if (named.local == nullptr && named.variable == no_index) {
      walk(at);
      return;
    }
    for (const syntax::Index* index = nullptr;
         (index = std::get_if<syntax::Index>(&at->node)) != nullptr && meaning(*index->array).rank > 0;
         at = index->array.get()) {
      walk(index->index.get());
      if (is_counter(*index->index))
        use = {How::OwnCell, static_cast<std::int64_t>(meaning(*index->array).rank)};
    }
    walk_children(at);
    is_local_ &= named.local != nullptr && named.local->box == no_index;
    uses_[{named.local, named.variable}].insert(use);
  }

  void see_domain(const syntax::Counter& counter, bool may_fork) {
    const DomainMeaning& domain = checked_->domains.at(&counter.domain);
    // If the loop calls the function that it is in, its locals cannot be told from those of that call.
    is_known_ &= (domain.kind <= DomainMeaning::Kind::Collection || is_over_rows_) && &counter != counter_;
    if (domain.cells != no_index) uses_[{nullptr, domain.cells}].insert(Use{});
    is_local_ &= domain.cells == no_index && !(domain.is_unordered && may_fork);
  }

  template <class Node, class Whole>
  void see(const Node& /*node*/, const Whole& whole) {
    using namespace syntax;  // NOLINT(google-build-using-namespace)
    is_known_ &= is_among<Node, IntLiteral, BoolLiteral, NullLiteral, StringLiteral, Unary, Binary,
                          Conditional, Braces, Block, If, Continue>;
    walk_children(&whole);
  }
  template <class Node, class... Nodes>
  static constexpr bool is_among = (std::is_same_v<Node, Nodes> || ...);

  void see(const syntax::Name& /*node*/, const Expr& expr) {
    if (meaning(expr).local != nullptr || meaning(expr).variable != no_index) use(expr, {});
  }
  void see(const syntax::Index& /*node*/, const Expr& expr) { use(expr, {}); }
  void see(const syntax::Member& node, const Expr& expr) {
    if (meaning(expr).is_part || meaning(expr).variable != no_index) {
      use(expr, {});
    } else if (!meaning(expr).constant) {
      is_local_ &= meaning(*node.object).type.value.is_value();
      walk(node.object.get());
    }
  }
  void see(const syntax::Increment& node, const Expr& /*expr*/) { use(*node.target, {How::Other}); }
  void see(const syntax::Quantifier& node, const Expr& expr) {
    see_domain(node.counter, impure_->contains(node.body->place));
    walk_children(&expr);
  }

  void see(const syntax::Call& node, const Expr& expr) {
    const Meaning& call = meaning(expr);
    if (call.builtin == Builtin::Sql && is_over_rows_) {
      for (const Expr* const argument : checked_->statements.at(node.arguments.front().get()).arguments)
        walk(argument);
      if (node.arguments.size() > 1) walk(node.arguments.back().get());
      return;
    }
    if (call.method && changes_receiver(*call.method)) {
      const bool is_list = checked_->program.value_types[meaning(*node.receiver).type.value.index].kind ==
                           ir::ValueType::Kind::List;
      How how = call.method == Method::Remove ? How::Removes : How::Other;
      if (call.method == Method::Add && !is_list) how = How::Adds;
      use(*node.receiver, {how});
      for (const syntax::ExprPtr& argument : node.arguments) walk(argument.get());
      return;
    }
    if (call.function != no_index) {
      is_local_ = false;
      if (called_.insert(call.function).second) callees_.push_back(call.function);
    } else if (!call.method) {
      is_known_ &= call.builtin == Builtin::Assert || call.builtin == Builtin::Print ||
                   call.builtin == Builtin::Min || call.builtin == Builtin::Max ||
                   call.builtin == Builtin::Abs;
    }
    walk_children(&expr);
  }

  void see(const syntax::Evaluate& node, const Stmt& stmt) {
    if (const auto* increment = std::get_if<syntax::Increment>(&node.expression->node)) {
      use(*increment->target, {increment->op == BinaryOp::Add ? How::Raises : How::Lowers});
    } else {
      walk_children(&stmt);
    }
  }

  /// Of `x = max(x, e)` and `x = min(x, e)`: the `e`.
  [[nodiscard]] const Expr* rival_in(const syntax::Assign& node) const {
    const auto* call = std::get_if<syntax::Call>(&node.value->node);
    const std::optional builtin = meaning(*node.value).builtin;
    if (node.op || call == nullptr || (builtin != Builtin::Min && builtin != Builtin::Max)) return nullptr;
    const auto* target = std::get_if<syntax::Name>(&node.target->node);
    for (std::size_t i = 0; target != nullptr && i < 2; ++i) {
      const auto* name = std::get_if<syntax::Name>(&call->arguments[i]->node);
      if (name != nullptr && name->text == target->text) return call->arguments[1 - i].get();
    }
    return nullptr;
  }

  [[nodiscard]] Use use_by(const syntax::Assign& node) const {
    const Meaning& value = meaning(*node.value);
    if (!node.op) return value.constant ? Use{How::Sets, *value.constant} : Use{How::Other};
    const bool is_collection = value.type.value.is_value();
    if (is_collection &&
        checked_->program.value_types[value.type.value.index].kind == ir::ValueType::Kind::List)
      return {How::Other};
    if (node.op == BinaryOp::BitOr || node.op == BinaryOp::BitAnd)
      return {node.op == BinaryOp::BitOr ? How::Ors : How::Ands};
    if (node.op != BinaryOp::Add && node.op != BinaryOp::Subtract) return {How::Other};
    if (is_collection) return {node.op == BinaryOp::Add ? How::Adds : How::Removes};
    if (is_over_rows_) return {How::Raises};
    // With both signs, a sum may overflow in one order and not in another.
    if (value.constant.value_or(-1) < 0) return {How::Other};
    return {node.op == BinaryOp::Add ? How::Raises : How::Lowers};
  }

  void see(const syntax::Assign& node, const Stmt& /*stmt*/) {
    const Expr* const rival = rival_in(node);
    const How extremum = meaning(*node.value).builtin == Builtin::Max ? How::Most : How::Least;
    use(*node.target, rival != nullptr ? Use{extremum} : use_by(node));
    walk(rival != nullptr ? rival : node.value.get());
  }

  void see(const syntax::Declare& node, const Stmt& stmt) {
    for (const syntax::Variable& variable : node.variables) {
      const Local* const local = checked_->declared.at(&variable.name);
      inner_.insert(local);
      is_local_ &= local->grid == no_index;
    }
    walk_children(&stmt);
  }

  void see_breakable(const Stmt& stmt) {
    ++depth_;
    walk_children(&stmt);
    --depth_;
  }
  void see(const syntax::CountedLoop& node, const Stmt& stmt) {
    see_domain(node.counter, true);
    see_breakable(stmt);
  }
  void see(const syntax::Switch& /*node*/, const Stmt& stmt) { see_breakable(stmt); }
  void see(const syntax::Loop& /*node*/, const Stmt& stmt) {
    is_local_ = false;
    see_breakable(stmt);
  }
  void see(const syntax::Atomic& /*node*/, const Stmt& stmt) {
    is_local_ = false;
    walk_children(&stmt);
  }
  void see(const syntax::Break& /*node*/, const Stmt& /*stmt*/) { is_known_ &= depth_ > 0; }
  void see(const syntax::Return& node, const Stmt& stmt) {
    const std::optional result = is_over_rows_ && node.value ? meaning(*node.value).constant : std::nullopt;
    if (result && !in_callee_) {
      uses_[returned].insert({How::Sets, *result});
    }
    is_known_ &= in_callee_ || result;
    walk_children(&stmt);
  }

  const Checked* checked_;
  const std::set<Place>* impure_;
  const syntax::Counter* counter_;
  const Local* distinct_ = nullptr;  ///< The counter, if it differs in each round.
  std::map<Variable, std::set<Use>> uses_;
  std::set<const Local*> inner_;
  std::set<Index> called_;
  std::vector<Index> callees_;
  std::size_t nodes_ = 0;
  std::size_t depth_ = 0;
  /// Only a property is spared the other orders of rows. It changes nothing, so it may add up, query, and
  /// return one constant.
  bool is_over_rows_ = false;
  bool in_callee_ = false;
  bool is_known_ = true;
  bool is_local_ = true;
};

}  // namespace

void decide_orders(Context& context) {
  Checked& checked = context.checked;
  checked.impure = context.effects.impure_places();
  for (const AnyOrderLoop& loop : context.any_order_loops) {
    const Rounds rounds(checked, checked.impure, loop);
    const auto* const expr = std::get_if<const Expr*>(&loop.body);
    const bool commutes = expr != nullptr ? !checked.impure.contains((*expr)->place) : rounds.commute();
    const bool has_actions =
        expr == nullptr && checked.program.semantics.granularity == ir::Granularity::Statement;
    Order& order = checked.domains.at(&loop.counter->domain).order;
    if (commutes) order = rounds.are_local() && !has_actions ? Order::One : Order::OneInAction;
  }
}

}  // namespace heddle::compiler
