#include "frontend/heddle/compile/lower/lower.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <utility>
#include <variant>

#include "frontend/heddle/compile/lower/builder.hpp"
#include "frontend/heddle/compile/lower/expressions.hpp"
#include "frontend/heddle/syntax/children.hpp"

namespace heddle::compiler {
namespace {

using ir::Op;
using ir::Operand;
using syntax::Stmt;

ir::Form form_of(syntax::TransactionForm form) {
  switch (form) {
    case syntax::TransactionForm::NoWar: return ir::Form::NoWar;
    case syntax::TransactionForm::Snapshot: return ir::Form::Snapshot;
    case syntax::TransactionForm::ReadCommitted: return ir::Form::ReadCommitted;
    case syntax::TransactionForm::Plain: break;
  }
  return ir::Form::Plain;
}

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

/// Lowers the statements of one routine.
class RoutineLowering {
 public:
  RoutineLowering(const Checked& checked, const Routine& routine, Messages& messages)
      : checked_(&checked),
        routine_(&routine),
        code_(checked.program),
        expressions_(checked, code_, messages) {}

  ir::Function run() && {
    expressions_.may_be_in_transaction = routine_->is_called_in_transaction;
    if (routine_->may_unwind) {
      expressions_.unwind = [this](Place place) {
        leave_routine(std::vector<Operand>(routine_->result == void_type ? 0 : 1), place);
      };
    }
    receive_parameters();
    expressions_.introduce(*routine_);
    if (routine_->expression != nullptr) {
      expressions_.enter_action();
      code_.emit({.op = Op::Return,
                  .in = {expressions_.noted_value(*routine_->expression)},
                  .place = routine_->place});
    } else {
      lower_body();
    }
    return std::move(code_).finish(*routine_);
  }

 private:
  /// What must happen on every way out of a block.
  struct Exit {
    ir::Instruction instruction;
    bool is_action = false;
    Operand condition = Operand::constant(1);
    std::optional<Label> on_error;  ///< Where to go if the instruction gives one.
  };

  /// Where `break` or `continue` goes.
  struct Target {
    Label label{};
    std::size_t exits = 0;  ///< How many were open outside it.
  };

  void receive_parameters() {
    std::vector<Operand> arguments;
    arguments.reserve(routine_->parameters.size());
    for (const Local* parameter : routine_->parameters) {
      const Index slot = code_.allocate(*parameter, routine_->is_branch && parameter->box != no_index);
      code_.begin_scope(slot, 1);
      arguments.push_back(Operand::slot(slot));
    }
    if (routine_->first_member != 0) {
      code_.emit({.op = Op::Add,
                  .out = arguments.front().index(),
                  .in = {arguments.front(), Operand::constant(routine_->first_member)},
                  .place = routine_->place});
    }
    if (routine_->operation != no_index) {
      expressions_.start_action(routine_->place);
      code_.emit({.op = Op::Invoke,
                  .id = routine_->operation,
                  .in = {arguments.begin() + routine_->ignored, arguments.end()},
                  .place = routine_->place});
    }
    for (std::size_t i = 0; i < arguments.size() && !routine_->is_branch; ++i) {
      const Local& parameter = *routine_->parameters[i];
      if (parameter.box == no_index) continue;
      make_box(parameter, {arguments[i]}, parameter.place);
      code_.end_scope_early(arguments[i].index());
    }
  }

  void lower_body() {
    const Place last = routine_->body != nullptr ? routine_->body->last : routine_->place;
    if (routine_->is_atomic) {
      if (routine_->operation != no_index) expressions_.start_action(routine_->place);
      code_.emit({.op = Op::Atomic, .place = routine_->place});
      exits_.push_back({.instruction = {.op = Op::EndAtomic, .place = last}});
      expressions_.enter_action();
    }
    if (routine_->is_synchronized) {
      expressions_.start_action(routine_->place);
      const Address lock = expressions_.monitor(*routine_->parameters.front(), routine_->place);
      code_.emit(ExpressionLowering::at(Op::Lock, lock, routine_->place));
      exits_.push_back(
          {.instruction = ExpressionLowering::at(Op::Unlock, lock, last), .is_action = !routine_->is_atomic});
    }
    if (const Index init = checked_->program.init;
        init != no_index && routine_ == &checked_->routines[init]) {
      for (const syntax::Expr* text : checked_->setup) {
        const std::size_t mark = code_.mark();
        expressions_.run_sql(*text, nullptr, int_type.value, text->place);
        code_.release(mark);
      }
    }
    for (const Initialisation& late : routine_->initialisations) initialise(late);
    if (routine_->body != nullptr) lower(*routine_->body);
    leave_routine({}, last);
  }

  void initialise(const Initialisation& late) {
    const ir::Variable& variable = checked_->program.variables[late.variable];
    Address target{.variable = late.variable, .place = variable.place};
    if (routine_->has_this) target.object = Operand::slot(code_.slot_of(*routine_->parameters.front()));
    expressions_.start_action(variable.place);
    expressions_.initialise(target, *late.text, variable.dimensions, variable.size);
  }

  void leave_routine(const std::vector<Operand>& result, Place place) {
    leave_blocks(0);
    if (routine_->operation != no_index) {
      start_action_outside_blocks(place);
      code_.emit({.op = Op::Respond, .id = routine_->operation, .in = result, .place = place});
    }
    code_.emit({.op = Op::Return, .in = result, .place = place});
  }

  /// As `start_action`, on a way out that has left every `atomic` block around its text.
  void start_action_outside_blocks(Place place) {
    if (checked_->program.semantics.granularity == ir::Granularity::Statement) {
      code_.emit({.op = Op::Statement, .place = place});
    }
  }

  void leave_blocks(std::size_t remaining) {
    for (std::size_t open = exits_.size(); open > remaining; --open) {
      const Exit& exit = exits_[open - 1];
      if (exit.is_action) start_action_outside_blocks(exit.instruction.place);
      expressions_.emit_if(exit.condition, exit.instruction);
      if (exit.on_error)
        code_.jump_if(Operand::slot(exit.instruction.out), true, *exit.on_error, exit.instruction.place);
    }
  }

  /// At the end of their text.
  void leave_blocks_until(std::size_t remaining) {
    leave_blocks(remaining);
    exits_.resize(remaining);
  }

  /// For a block that is `idle` as a whole. Gives how many exits were open outside it.
  std::size_t enter_idle(const Stmt& stmt) {
    const std::size_t outer = exits_.size();
    expressions_.idle(Op::Idle, stmt.is_idle, stmt.place);
    if (stmt.is_idle) exits_.push_back({.instruction = {.op = Op::EndIdle, .place = stmt.last}});
    return outer;
  }

  void lower_block(const Stmt& body, ir::Instruction exit) {
    const bool is_action = (exit.op == Op::Unlock || exit.op == Op::Commit) && !expressions_.is_in_action();
    exit.place = body.last;
    exits_.push_back({.instruction = std::move(exit), .is_action = is_action});
    lower(body);
    leave_blocks_until(exits_.size() - 1);
  }

  void lower(const Stmt& stmt) {
    if (!code_.is_reachable()) return;
    const std::size_t mark = code_.mark();
    std::visit([&](const auto& node) { lower(node, stmt); }, stmt.node);
    code_.release(mark);
  }

  void lower_scoped(const Stmt& stmt) {
    const std::size_t scopes = code_.open_scopes();
    lower(stmt);
    code_.close_scopes(scopes);
  }

  void lower_loop_body(const Stmt& body, Label next, Label end) {
    continues_.push_back({.label = next, .exits = exits_.size()});
    lower_breakable(body, end);
    continues_.pop_back();
  }

  void lower_breakable(const Stmt& body, Label end) {
    breaks_.push_back({.label = end, .exits = exits_.size()});
    lower_scoped(body);
    breaks_.pop_back();
  }

  void jump_to(Target target, Place place) {
    leave_blocks(target.exits);
    code_.jump(target.label, place);
  }

  void jump_unless(const syntax::Expr& condition, Place header, Label label) {
    if (!code_.is_reachable()) return;
    if (!(*checked_)[condition].constant) expressions_.start_action(header);
    expressions_.branch(condition, false, label);
  }

  void make_box(const Local& local, std::vector<Operand> cells, Place place) {
    const Index slot = code_.allocate(local, true);
    code_.emit({.op = Op::New,
                .out = slot,
                .id = checked_->program.variables[local.box].shape,
                .in = std::move(cells),
                .place = place});
    code_.begin_scope(slot, 1);
  }

  void declare(const syntax::Variable& variable, Place place) {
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

  /// The same lock, whatever the block does to the locals that named it.
  Address keep(Address lock) {
    const ir::Type owner{.kind = ir::TypeKind::Reference,
                         .index = checked_->program.variables[lock.variable].shape};
    lock.object = expressions_.keep(lock.object, owner, lock.place);
    lock.index = expressions_.keep(lock.index, int_type.value, lock.place);
    return lock;
  }

  void lower(const syntax::Block& node, const Stmt&) {
    const std::size_t scopes = code_.open_scopes();
    for (const syntax::StmtPtr& stmt : node.statements) lower(*stmt);
    if (node.opens_scope) code_.close_scopes(scopes);
  }

  void lower(const syntax::Declare& node, const Stmt& stmt) {
    expressions_.start_action(stmt.place);
    for (const syntax::Variable& variable : node.variables) declare(variable, stmt.place);
  }

  void lower(const syntax::Assign& node, const Stmt& stmt) {
    expressions_.start_action(stmt.place);
    expressions_.assign(node, stmt.place);
  }

  void lower(const syntax::Labelled& node, const Stmt& stmt) {
    const std::size_t outer = exits_.size();
    for (auto [is_watched, mark] : expressions_.enter_label(node.label)) {
      mark.place = stmt.last;
      exits_.push_back(
          {.instruction = mark, .is_action = !expressions_.is_in_action(), .condition = is_watched});
    }
    lower(*node.body);
    leave_blocks_until(outer);
  }

  void lower(const syntax::Evaluate& node, const Stmt& stmt) {
    if ((*checked_)[*node.expression].builtin != Builtin::Print) expressions_.start_action(stmt.place);
    expressions_.discard(*node.expression);
  }

  void lower(const syntax::If& node, const Stmt&) {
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

  void lower(const syntax::Loop& node, const Stmt&) {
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

  void lower_loop_over_rows(const syntax::CountedLoop& node) {
    const syntax::Expr& call = *node.counter.domain.first;
    expressions_.run_sql(*std::get<syntax::Call>(call.node).arguments.front(), nullptr, int_type.value,
                         call.place);
    exits_.push_back({.instruction = {.op = Op::EndRows, .place = node.body->last}});
    const std::size_t scopes = code_.open_scopes();
    const Label next = code_.label();
    const Label end = code_.label();
    const Index top = code_.here();
    expressions_.take_row(node.counter, end, node.header);
    lower_loop_body(*node.body, next, end);
    code_.bind(next);
    code_.jump_back(Op::Repeat, top, node.header);
    code_.close_scopes(scopes);
    code_.bind(end);
    leave_blocks(exits_.size() - 1);
    exits_.pop_back();
  }

  void lower(const syntax::Select& node, const Stmt& stmt) {
    expressions_.start_action(node.header);
    const Label end = code_.label();
    expressions_.select(expressions_.arms_of(node), node.header, stmt.is_idle, [&](std::size_t index) {
      lower_breakable(*node.cases[index].body, end);
      code_.jump(end, node.cases[index].body->last);
    });
    code_.bind(end);
  }

  // Only the question whether it is closed fails on `null`.
  void lower_receiving_loop(const syntax::CountedLoop& node, bool is_idle) {
    using enum syntax::Select::Case::Kind;
    const Address channel = expressions_.channel(*node.counter.domain.first);
    const std::array<ExpressionLowering::Arm, 2> arms{
        {{.kind = Receive,
          .place = node.header,
          .channel = channel,
          .local = checked_->declared.at(&node.counter.name)},
         {.kind = Closed, .place = node.header, .channel = channel, .is_case = false}}};
    const Label next = code_.label();
    const Label end = code_.label();
    const Index top = code_.here();
    expressions_.start_action(node.header);
    expressions_.select(arms, node.header, is_idle, [&](std::size_t index) {
      if (index == 0) lower_loop_body(*node.body, next, end);
      code_.jump(index == 0 ? next : end, node.header);
    });
    code_.bind(next);
    code_.jump_back(Op::Jump, top, node.header);
    code_.bind(end);
  }

  void lower(const syntax::CountedLoop& node, const Stmt& stmt) {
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

  void lower(const syntax::Switch& node, const Stmt&) {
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

  void lower(const syntax::Break&, const Stmt& stmt) { jump_to(breaks_.back(), stmt.place); }
  void lower(const syntax::Continue&, const Stmt& stmt) { jump_to(continues_.back(), stmt.place); }

  void lower(const syntax::Return& node, const Stmt& stmt) {
    expressions_.start_action(stmt.place);
    std::vector<Operand> result;
    if (node.value) result.push_back(expressions_.value(*node.value));
    leave_routine(result, stmt.place);
  }

  void lower(const syntax::Delete& node, const Stmt& stmt) {
    expressions_.start_action(stmt.place);
    const Type type = (*checked_)[*node.object].type;
    const Operand object = expressions_.value(*node.object);
    if (type != null_type)
      code_.emit({.op = Op::Delete, .id = type.value.index, .in = {object}, .place = stmt.place});
  }

  void lower(const syntax::Atomic& node, const Stmt& stmt) {
    expressions_.start_action(stmt.place);
    const std::size_t outer = enter_idle(stmt);
    code_.emit({.op = Op::Atomic, .place = stmt.place});
    expressions_.enter_action();
    lower_block(*node.body, {.op = Op::EndAtomic});
    expressions_.leave_action();
    leave_blocks_until(outer);
  }

  void lower(const syntax::With& node, const Stmt& stmt) {
    expressions_.start_action(node.header);
    const Address lock = keep(expressions_.address(*node.mutex));
    expressions_.idle(Op::Idle, stmt.is_idle, node.header);
    if (node.when) code_.emit({.op = Op::Region, .place = node.header});
    code_.emit(ExpressionLowering::at(Op::Lock, lock, node.header));
    if (node.when) {
      const std::size_t mark = code_.mark();
      expressions_.enter_action();
      expressions_.demand(Op::Require, expressions_.value(*node.when), node.header);
      expressions_.leave_action();
      code_.release(mark);
      code_.emit({.op = Op::EndRegion, .place = node.header});
    }
    expressions_.idle(Op::EndIdle, stmt.is_idle, node.header);
    lower_block(*node.body, ExpressionLowering::at(Op::Unlock, lock, {}));
  }

  void lower(const syntax::Resource& node, const Stmt& stmt) {
    const std::size_t scopes = code_.open_scopes();
    expressions_.start_action(stmt.place);
    make_box(*checked_->declared.at(&node.name), {}, node.name.place);
    lower(*node.body);
    code_.close_scopes(scopes);
  }

  void lower(const syntax::Synchronized& node, const Stmt& stmt) {
    expressions_.start_action(node.header);
    const Address lock = keep(expressions_.monitor(*node.object));
    expressions_.idle(Op::Idle, stmt.is_idle, node.header);
    code_.emit(ExpressionLowering::at(Op::Lock, lock, node.header));
    expressions_.idle(Op::EndIdle, stmt.is_idle, node.header);
    lower_block(*node.body, ExpressionLowering::at(Op::Unlock, lock, {}));
  }

  void lower(const syntax::Parallel& node, const Stmt& stmt) {
    expressions_.start_action(stmt.place);
    code_.emit({.op = Op::Region, .place = stmt.place});
    std::vector<Operand> handles;
    for (const syntax::StmtPtr& branch : node.branches) {
      ir::Instruction fork{.op = Op::Fork,
                           .out = code_.temporary(thread_type.value),
                           .id = checked_->branches.at(branch.get()),
                           .place = branch->place};
      for (const Local* shared : checked_->routines[fork.id].parameters)
        fork.in.push_back(Operand::slot(code_.slot_of(*shared)));
      handles.push_back(Operand::slot(fork.out));
      code_.emit(std::move(fork));
    }
    code_.emit({.op = Op::EndRegion, .place = stmt.place});
    for (const Operand handle : handles) {
      expressions_.start_action(stmt.last);
      code_.emit({.op = Op::Join, .in = {handle}, .place = stmt.last});
    }
  }

  void lower_database_transaction(const syntax::Transaction& node, const Stmt& stmt, sql::Level level) {
    std::vector<ir::Instruction> restoring;
    if (!node.handler) restoring = expressions_.save_locals(stmt);
    const Index top = code_.here();
    const Index error = code_.temporary(int_type.value);
    const Label failed = code_.label();
    const Label end = code_.label();
    code_.emit(
        {.op = Op::SqlBegin,
         .in = {Operand::constant(static_cast<std::int32_t>(level)), Operand::constant(node.handler ? 1 : 0)},
         .place = stmt.place});
    const std::size_t outer = exits_.size();
    exits_.push_back(
        {.instruction = {.op = Op::SqlEnd, .out = error, .place = node.body->last}, .on_error = failed});
    const auto outer_unwind =
        std::exchange(expressions_.unwind, [=, this, next = may_roll_back(*checked_, stmt) ? end : failed](
                                               Place place) { jump_to({next, outer}, place); });
    lower(*node.body);
    jump_to({end, outer}, node.body->last);
    expressions_.unwind = outer_unwind;
    exits_.pop_back();

    code_.bind(failed);
    if (node.handler && code_.is_reachable()) {
      const std::size_t scopes = code_.open_scopes();
      const Index slot = code_.allocate(*checked_->declared.at(&node.error), false);
      code_.emit({.op = Op::Subtract,
                  .out = slot,
                  .in = {Operand::slot(error), Operand::constant(1)},
                  .place = node.body->last});
      code_.begin_scope(slot, 1);
      lower(*node.handler);
      code_.close_scopes(scopes);
    } else {
      // Each new start follows another's commit, so this is no loop that could go on for ever by itself.
      for (const ir::Instruction& each : restoring) code_.emit(each);
      code_.jump_back(Op::Repeat, top, stmt.last);
    }
    code_.bind(end);
  }

  void lower(const syntax::Transaction& node, const Stmt& stmt) {
    const TransactionMeaning meaning = checked_->transactions.at(&node);
    expressions_.start_action(stmt.place);
    if (meaning.uses_sql) {
      lower_database_transaction(node, stmt, meaning.level);
      return;
    }
    const std::size_t outer = enter_idle(stmt);

    code_.emit({.op = Op::Begin,
                .id = static_cast<Index>(form_of(meaning.form)),
                .place = stmt.place,
                .may_retry = checked_->retrying.contains(stmt.place)});
    exits_.push_back(
        {.instruction = {.op = Op::Commit, .place = stmt.last}, .is_action = !expressions_.is_in_action()});
    const Label end = code_.label();
    if (may_roll_back(*checked_, stmt)) jump_if_result(Op::RolledBack, end, stmt.place);
    const Stmt* branch = node.body.get();
    for (const syntax::StmtPtr& other : node.alternatives) {
      const Label has_retried = code_.label();
      jump_if_result(Op::Try, has_retried, branch->place);
      lower_block(*branch, {.op = Op::EndTry});
      code_.jump(end, branch->last);
      code_.bind(has_retried);
      code_.emit({.op = Op::EndTry, .place = branch->last});
      branch = other.get();
    }
    lower(*branch);
    code_.bind(end);
    leave_blocks_until(outer);
  }

  void jump_if_result(Op op, Label label, Place place) {
    const Index result = code_.temporary(bool_type.value);
    code_.emit({.op = op, .out = result, .place = place});
    code_.jump_if(Operand::slot(result), true, label, place);
  }

  void lower(const syntax::Retry&, const Stmt& stmt) { expressions_.undo(Op::Retry, stmt.place); }
  void lower(const syntax::Rollback&, const Stmt& stmt) {
    if (!checked_->database_rollbacks.contains(stmt.place)) {
      expressions_.undo(Op::Rollback, stmt.place);
      return;
    }
    code_.emit({.op = Op::SqlRollback, .place = stmt.place});
    // In a branch of `||`, which is in no transaction, that is a violation.
    expressions_.unwind ? expressions_.unwind(stmt.place) : leave_routine({}, stmt.place);
  }

  void lower(const syntax::Relaxed& node, const Stmt& stmt) {
    code_.emit({.op = Op::Relax, .place = stmt.place});
    lower_block(*node.body, {.op = Op::EndRelax});
  }

  const Checked* checked_;
  const Routine* routine_;
  Builder code_;
  ExpressionLowering expressions_;
  std::vector<Exit> exits_;
  std::vector<Target> breaks_;
  std::vector<Target> continues_;
};

}  // namespace

ir::Program lower(Checked checked) {
  ir::Program& program = checked.program;
  Messages messages;
  for (const Routine& routine : checked.routines)
    program.functions.push_back(RoutineLowering(checked, routine, messages).run());
  std::ranges::move(messages.functions, std::back_inserter(program.functions));
  program.messages = std::move(messages.all);
  return std::move(program);
}

}  // namespace heddle::compiler
