#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "frontend/heddle/compile/lower/builder.hpp"
#include "frontend/heddle/compile/lower/expressions.hpp"

namespace heddle::compiler {

/// Lowers the statements of one routine.
class RoutineLowering {
 public:
  RoutineLowering(const Checked& checked, const Routine& routine, Messages& messages)
      : checked_(&checked),
        routine_(&routine),
        code_(checked.program),
        expressions_(checked, code_, messages) {}

  [[nodiscard]] ir::Function run() &&;

 private:
  /// What must happen on every way out of a block.
  struct Exit {
    ir::Instruction instruction;
    bool is_action = false;
    ir::Operand condition = ir::Operand::constant(1);
    std::optional<Label> on_error;  ///< Where to go if the instruction gives one.
  };

  /// Where `break` or `continue` goes.
  struct Target {
    Label label{};
    std::size_t exits = 0;  ///< How many were open outside it.
  };

  /// A loop over rows whose rounds commute. A property runs it in one order, so a `return` waits for the
  /// rounds that could have come first, and their faults show.
  struct RowLoop {
    Target next;
    Index has_rival = 0;  ///< A slot, as is the next.
    Index returns = 0;
    std::optional<std::pair<ir::Operand, Place>> result;
  };

  // The ways into the routine, and out of it and its blocks: routine.cpp

  void receive_parameters();
  void lower_body();
  void initialise(const Initialisation& late);
  void leave_routine(const std::vector<ir::Operand>& result, Place place);
  /// As `start_action`, on a way out that has left every `atomic` block around its text.
  void start_action_outside_blocks(Place place);
  void leave_blocks(std::size_t remaining);
  /// At the end of their text.
  void leave_blocks_until(std::size_t remaining);
  void lower_block(const syntax::Stmt& body, ir::Instruction exit);
  void jump_to(Target target, Place place);

  // Sequential statements: statements.cpp

  void lower(const syntax::Stmt& stmt);
  void lower_scoped(const syntax::Stmt& stmt);
  void lower_loop_body(const syntax::Stmt& body, Label next, Label end);
  void lower_breakable(const syntax::Stmt& body, Label end);
  void jump_unless(const syntax::Expr& condition, Place header, Label label);
  void make_box(const Local& local, std::vector<ir::Operand> cells, Place place);
  void declare(const syntax::Variable& variable, Place place);
  void lower(const syntax::Block& node, const syntax::Stmt&);
  void lower(const syntax::Declare& node, const syntax::Stmt& stmt);
  void lower(const syntax::Assign& node, const syntax::Stmt& stmt);
  void lower(const syntax::Labelled& node, const syntax::Stmt& stmt);
  void lower(const syntax::Evaluate& node, const syntax::Stmt& stmt);
  void lower(const syntax::If& node, const syntax::Stmt&);
  void lower(const syntax::Loop& node, const syntax::Stmt&);
  void lower_loop_over_rows(const syntax::CountedLoop& node);
  void return_after_rivals(ir::Operand result, Place place);
  void lower(const syntax::CountedLoop& node, const syntax::Stmt& stmt);
  void lower(const syntax::Switch& node, const syntax::Stmt&);
  void lower(const syntax::Break&, const syntax::Stmt& stmt);
  void lower(const syntax::Continue&, const syntax::Stmt& stmt);
  void lower(const syntax::Return& node, const syntax::Stmt& stmt);
  void lower(const syntax::Delete& node, const syntax::Stmt& stmt);

  // Statements that synchronise: concurrency.cpp

  /// For a block that is `idle` as a whole. Gives how many exits were open outside it.
  std::size_t enter_idle(const syntax::Stmt& stmt);
  /// The same lock, whatever the block does to the locals that named it.
  Address keep(Address lock);
  void lower(const syntax::Select& node, const syntax::Stmt& stmt);
  void lower_receiving_loop(const syntax::CountedLoop& node, bool is_idle);
  void lower(const syntax::Atomic& node, const syntax::Stmt& stmt);
  void lower(const syntax::With& node, const syntax::Stmt& stmt);
  void lower(const syntax::Resource& node, const syntax::Stmt& stmt);
  void lower(const syntax::Synchronized& node, const syntax::Stmt& stmt);
  void lower(const syntax::Parallel& node, const syntax::Stmt& stmt);

  // Transactions, in memory and in a database: transactions.cpp

  void lower_database_transaction(const syntax::Transaction& node, const syntax::Stmt& stmt,
                                  sql::Level level);
  void lower(const syntax::Transaction& node, const syntax::Stmt& stmt);
  void jump_if_result(ir::Op op, Label label, Place place);
  void lower(const syntax::Retry&, const syntax::Stmt& stmt);
  void lower(const syntax::Rollback&, const syntax::Stmt& stmt);
  void lower(const syntax::Relaxed& node, const syntax::Stmt& stmt);

  const Checked* checked_;
  const Routine* routine_;
  Builder code_;
  ExpressionLowering expressions_;
  std::vector<Exit> exits_;
  std::vector<Target> breaks_;
  std::vector<Target> continues_;
  std::vector<RowLoop> row_loops_;
};

}  // namespace heddle::compiler
