#include <algorithm>
#include <ranges>
#include <utility>
#include <variant>

#include "frontend/heddle/compile/lower/routine.hpp"
#include "frontend/heddle/syntax/children.hpp"

namespace heddle::compiler {

using ir::Op;
using ir::Operand;
using syntax::Stmt;

namespace {

/// Whether the text of a loop's body has a `return`, or a `break` of that loop, even one that cannot run.
bool has_way_out(const Stmt& stmt, bool in_inner_loop = false) {
  if (std::holds_alternative<syntax::Return>(stmt.node)) return true;
  if (std::holds_alternative<syntax::Break>(stmt.node)) return !in_inner_loop;
  const bool takes_break = std::holds_alternative<syntax::Loop>(stmt.node) ||
                           std::holds_alternative<syntax::Switch>(stmt.node) ||
                           std::holds_alternative<syntax::Select>(stmt.node) ||
                           std::holds_alternative<syntax::CountedLoop>(stmt.node);
  return std::ranges::any_of(syntax::children(&stmt), [&](syntax::Child child) {
    const auto* const inner = std::get_if<const Stmt*>(&child);
    return inner != nullptr && has_way_out(**inner, in_inner_loop || takes_break);
  });
}

}  // namespace

void RoutineLowering::lower(const Stmt& stmt) {
  if (!code_.is_reachable()) return;
  const std::size_t mark = code_.mark();
  std::visit([&](const auto& node) { lower(node, stmt); }, stmt.node);
  code_.release(mark);
}

void RoutineLowering::lower_scoped(const Stmt& stmt) {
  const std::size_t scopes = code_.open_scopes();
  lower(stmt);
  code_.close_scopes(scopes);
}

void RoutineLowering::lower_loop_body(const Stmt& body, Label next, Label end) {
  continues_.push_back({.label = next, .exits = exits_.size()});
  lower_breakable(body, end);
  continues_.pop_back();
}

void RoutineLowering::lower_breakable(const Stmt& body, Label end) {
  breaks_.push_back({.label = end, .exits = exits_.size()});
  lower_scoped(body);
  breaks_.pop_back();
}

void RoutineLowering::jump_unless(const syntax::Expr& condition, Place header, Label label) {
  if (!code_.is_reachable()) return;
  if (!(*checked_)[condition].constant) expressions_.start_action(header);
  expressions_.branch(condition, false, label);
}

void RoutineLowering::make_box(const Local& local, std::vector<Operand> cells, Place place) {
  const Index slot = code_.allocate(local, true);
  code_.emit({.op = Op::New,
              .out = slot,
              .id = checked_->program.variables[local.box].shape,
              .in = std::move(cells),
              .place = place});
  code_.begin_scope(slot, 1);
}

void RoutineLowering::declare(const syntax::Variable& variable, Place place) {
  const Local& local = *checked_->declared.at(&variable.name);
  std::vector<InitialCell> cells;
  const bool is_filled = variable.initialiser && variable.initialiser->value && !local.dimensions.empty();
  if (variable.initialiser && !is_filled) cells = flatten(*variable.initialiser, local.dimensions);
  const auto fill = [&](const Address& target) {
    if (variable.initialiser && is_filled)
      expressions_.initialise(target, *variable.initialiser, local.dimensions, local.size);
  };
  if (local.box != no_index) {
    std::vector<Operand> operands;
    for (const InitialCell& initial : cells) {
      operands.resize(initial.cell);
      operands.push_back(expressions_.value(*initial.value));
    }
    make_box(local, std::move(operands), place);
    fill({.variable = local.box, .object = Operand::slot(code_.slot_of(local)), .place = place});
    return;
  }
  const Index slot = code_.allocate(local, false);
  if (cells.empty() && local.dimensions.empty()) {
    code_.emit({.op = Op::Move, .out = slot, .in = {Operand::constant(0)}, .place = place});
  } else if (cells.size() < local.size) {
    code_.emit({.op = Op::ClearSlots,
                .id = slot,
                .in = {Operand::constant(static_cast<std::int32_t>(local.size))},
                .place = place});
  }
  for (const InitialCell& initial : cells) expressions_.value_into(*initial.value, slot + initial.cell);
  fill({.in_frame = &local, .place = place});
  code_.begin_scope(slot, local.size);
}

void RoutineLowering::lower(const syntax::Block& node, const Stmt&) {
  const std::size_t scopes = code_.open_scopes();
  for (const syntax::StmtPtr& stmt : node.statements) lower(*stmt);
  if (node.opens_scope) code_.close_scopes(scopes);
}

void RoutineLowering::lower(const syntax::Declare& node, const Stmt& stmt) {
  expressions_.start_action(stmt.place);
  for (const syntax::Variable& variable : node.variables) declare(variable, stmt.place);
}

void RoutineLowering::lower(const syntax::Assign& node, const Stmt& stmt) {
  expressions_.start_action(stmt.place);
  expressions_.assign(node, stmt.place);
}

void RoutineLowering::lower(const syntax::Labelled& node, const Stmt& stmt) {
  const std::size_t outer = exits_.size();
  for (auto [is_watched, mark] : expressions_.enter_label(node.label)) {
    mark.place = stmt.last;
    exits_.push_back(
        {.instruction = mark, .is_action = !expressions_.is_in_action(), .condition = is_watched});
  }
  lower(*node.body);
  leave_blocks_until(outer);
}

void RoutineLowering::lower(const syntax::Evaluate& node, const Stmt& stmt) {
  if ((*checked_)[*node.expression].builtin != Builtin::Print) expressions_.start_action(stmt.place);
  expressions_.discard(*node.expression);
}

void RoutineLowering::lower(const syntax::If& node, const Stmt&) {
  const Label end = code_.label();
  for (const syntax::If::Arm& arm : node.arms) {
    const Label next = code_.label();
    jump_unless(*arm.condition, arm.header, next);
    lower_scoped(*arm.body);
    if (node.otherwise || &arm != &node.arms.back()) code_.jump(end, arm.body->last);
    code_.bind(next);
  }
  if (node.otherwise) lower_scoped(*node.otherwise);
  code_.bind(end);
}

void RoutineLowering::lower(const syntax::Loop& node, const Stmt&) {
  const std::size_t scopes = code_.open_scopes();
  for (const syntax::StmtPtr& stmt : node.start) lower(*stmt);
  const Label next = code_.label();
  const Label end = code_.label();
  const Index top = code_.here();
  if (node.condition && node.tests_first) jump_unless(*node.condition, node.header, end);
  lower_loop_body(*node.body, next, end);
  code_.bind(next);
  for (const syntax::StmtPtr& stmt : node.step) lower_scoped(*stmt);
  if (!node.tests_first) jump_unless(*node.condition, node.header, end);
  code_.jump_back(Op::Jump, top, node.header, !code_.is_used(end) && !has_way_out(*node.body));
  code_.close_scopes(scopes);
  code_.bind(end);
}

void RoutineLowering::lower_loop_over_rows(const syntax::CountedLoop& node) {
  const syntax::Expr& call = *node.counter.domain.first;
  expressions_.run_sql(*std::get<syntax::Call>(call.node).arguments.front(), nullptr, int_type.value,
                       call.place);
  exits_.push_back({.instruction = {.op = Op::EndRows, .place = node.body->last}});
  const std::size_t scopes = code_.open_scopes();
  const Label next = code_.label();
  const Label end = code_.label();
  const Index has_rival = code_.temporary(bool_type.value);
  const bool commutes = checked_->domains.at(&node.counter.domain).order != Order::Each;
  if (commutes) {
    row_loops_.push_back({{next, exits_.size()}, has_rival, code_.temporary(bool_type.value)});
    code_.emit({.op = Op::Move,
                .out = row_loops_.back().returns,
                .in = {Operand::constant(0)},
                .place = node.header});
  }
  const Index top = code_.here();
  expressions_.take_row(node.counter, has_rival, end, node.header);
  lower_loop_body(*node.body, next, end);
  code_.bind(next);
  if (commutes) {
    const RowLoop loop = row_loops_.back();
    row_loops_.pop_back();
    if (loop.result) {
      const Label again = code_.label();
      code_.jump_if(Operand::slot(loop.returns), false, again, node.header);
      code_.jump_if(Operand::slot(has_rival), true, again, node.header);
      return_after_rivals(loop.result->first, loop.result->second);
      code_.bind(again);
    }
  }
  code_.jump_back(Op::Repeat, top, node.header);
  code_.close_scopes(scopes);
  code_.bind(end);
  leave_blocks(exits_.size() - 1);
  exits_.pop_back();
}

void RoutineLowering::return_after_rivals(Operand result, Place place) {
  for (RowLoop& loop : std::views::reverse(row_loops_)) {
    const Label is_last = code_.label();
    code_.jump_if(Operand::slot(loop.has_rival), false, is_last, place);
    code_.emit({.op = Op::Move, .out = loop.returns, .in = {Operand::constant(1)}, .place = place});
    jump_to(loop.next, place);
    code_.bind(is_last);
    loop.result = {result, place};
  }
  leave_routine({result}, place);
}

void RoutineLowering::lower(const syntax::CountedLoop& node, const Stmt& stmt) {
  if (checked_->domains.at(&node.counter.domain).kind == DomainMeaning::Kind::Rows) {
    lower_loop_over_rows(node);
    return;
  }
  expressions_.start_action(node.header);
  if (checked_->domains.at(&node.counter.domain).kind == DomainMeaning::Kind::Channel) {
    lower_receiving_loop(node, stmt.is_idle);
    return;
  }
  const Label end = code_.label();
  expressions_.count(node.counter, node.header, true,
                     [&](Label next) { lower_loop_body(*node.body, next, end); });
  code_.bind(end);
}

void RoutineLowering::lower(const syntax::Switch& node, const Stmt&) {
  if (!(*checked_)[*node.subject].constant) expressions_.start_action(node.header);
  const Operand subject = expressions_.value(*node.subject);
  const syntax::Switch::Case* const fallback = fallback_of(*checked_, node);
  const Label end = code_.label();
  Label otherwise = end;
  std::vector<Label> starts;
  std::vector<ExpressionLowering::Target> targets;
  for (const syntax::Switch::Case& each : node.cases) {
    starts.push_back(code_.label());
    if (&each == fallback) otherwise = starts.back();
    for (const syntax::ExprPtr& value : each.values)
      targets.emplace_back((*checked_)[*value].constant.value_or(0), starts.back());
  }
  std::ranges::sort(targets);
  expressions_.jump_by_value(subject, targets, otherwise, node.header);
  for (std::size_t i = 0; i < starts.size(); ++i) {
    code_.bind(starts[i]);
    lower_breakable(*node.cases[i].body, end);
  }
  code_.bind(end);
}

void RoutineLowering::lower(const syntax::Break&, const Stmt& stmt) { jump_to(breaks_.back(), stmt.place); }

void RoutineLowering::lower(const syntax::Continue&, const Stmt& stmt) {
  jump_to(continues_.back(), stmt.place);
}

void RoutineLowering::lower(const syntax::Return& node, const Stmt& stmt) {
  expressions_.start_action(stmt.place);
  if (node.value) {
    return_after_rivals(expressions_.value(*node.value), stmt.place);
  } else {
    leave_routine({}, stmt.place);
  }
}

void RoutineLowering::lower(const syntax::Delete& node, const Stmt& stmt) {
  expressions_.start_action(stmt.place);
  const Type type = (*checked_)[*node.object].type;
  const Operand object = expressions_.value(*node.object);
  if (type != null_type)
    code_.emit({.op = Op::Delete, .id = type.value.index, .in = {object}, .place = stmt.place});
}

}  // namespace heddle::compiler
