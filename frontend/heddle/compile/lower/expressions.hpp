#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/heddle/compile/checked.hpp"
#include "frontend/heddle/compile/lower/builder.hpp"

namespace heddle::compiler {

/// A variable, field or element whose operands are evaluated, and whose indices are not yet checked.
struct Path {
  const Local* in_frame = nullptr;  ///< Or a `thread_local`. If null, it is a location of `variable`.
  Index variable = no_index;
  ir::Operand object;
  std::vector<ir::Operand> indices;
  Place place;
};

/// A `Path` whose indices are checked, and combined into one flat index.
struct Address {
  const Local* in_frame = nullptr;
  Index variable = no_index;
  ir::Operand object;
  ir::Operand index;
  Place place;
};

/// The messages of a program's assertions and `print`s, and the functions that give their arguments. Those
/// come after the routines.
struct Messages {
  std::vector<ir::Message> all;
  std::vector<ir::Function> functions;
};

/// Lowers the expressions of one function, left to right. The temporaries that hold a result stay taken
/// until the caller releases them.
class ExpressionLowering {
 public:
  ExpressionLowering(const Checked& checked, Builder& code, Messages& messages)
      : checked_(&checked), code_(&code), messages_(&messages) {}

  ir::Operand value(const syntax::Expr& expr) { return evaluate(expr, no_index); }
  /// As `value`, with a Note for each part that a report may show.
  ir::Operand noted_value(const syntax::Expr& expr);
  /// Writes `slot` only after all else that the expression does.
  void value_into(const syntax::Expr& expr, Index slot);
  void discard(const syntax::Expr& expr);
  /// Jumps if the condition's value is `when`.
  void branch(const syntax::Expr& condition, bool when, Label label);
  using Target = std::pair<std::int32_t, Label>;
  /// Jumps to the target with the operand's value. They are sorted, so that many take a binary search.
  void jump_by_value(ir::Operand operand, std::span<const Target> targets, Label otherwise, Place place);
  /// Emits Assert, Assume or Require, unless the condition is surely true.
  void demand(ir::Op op, ir::Operand condition, Place place, Index message = no_index);
  /// A copy that later assignments to locals cannot change.
  ir::Operand keep(ir::Operand operand, ir::Type type, Place place);

  void assign(const syntax::Assign& node, Place place);
  Address address(const syntax::Expr& expr) { return resolve(path(expr)); }
  /// The hidden lock of the object that `expr` gives.
  Address monitor(const syntax::Expr& expr);
  Address monitor(const Local& self, Place place);
  /// Evaluates an initialiser into the `size` cells of `target`, whose index is ignored.
  void initialise(Address target, const syntax::Initialiser& text, const std::vector<Index>& lengths,
                  Index size);
  /// An instruction on a location, with its further operands.
  [[nodiscard]] static ir::Instruction at(ir::Op op, const Address& address, Place place,
                                          std::initializer_list<ir::Operand> rest = {}, Index out = no_index);

  /// Runs `body` for each value of a counter. It is given the label that starts the next round.
  void count(const syntax::Counter& counter, Place place, bool rounds_are_actions,
             const std::function<void(Label)>& body);

  // channels.cpp
  /// A case of a `select` whose operands are evaluated; or all of a `send`, a `receive`, or a round of a
  /// `for`.
  struct Arm {
    syntax::Select::Case::Kind kind{};
    Place place;
    Address channel;
    ir::Operand value;
    const Local* local = nullptr;  ///< That it declares for the message.
    Index slot = no_index;         ///< Or else where the message goes, if anywhere.
    const syntax::Expr* guard = nullptr;
    bool is_case = true;
  };
  /// Evaluates a channel, which no assignment can change afterwards.
  Address channel(const syntax::Expr& expr);
  std::vector<Arm> arms_of(const syntax::Select& node);
  /// Takes one of the arms, in one action, and runs `body` with its position. A body must end in a jump, if
  /// any arm follows.
  void select(std::span<const Arm> arms, Place place, bool is_idle,
              const std::function<void(std::size_t)>& body);

  /// Emits Idle or EndIdle, if the operation is `idle`.
  void idle(ir::Op op, bool is_idle, Place place) {
    if (is_idle) code_->emit({.op = op, .place = place});
  }

  // labels.cpp
  /// How a thread leaves a labelled statement, if it is the one that `is_watched` says.
  struct Departure {
    ir::Operand is_watched;
    ir::Instruction mark;
  };
  /// At the start of a thread's own routine, it notes who the thread is.
  void introduce(const Routine& routine);
  std::vector<Departure> enter_label(const syntax::Identifier& label);
  void emit_if(ir::Operand condition, ir::Instruction instruction);

  /// Emits Retry or Rollback, which nothing gets past.
  void undo(ir::Op op, Place place);

  /// Marks the start of an action at statement granularity, unless the text is inside an action.
  void start_action(Place place);
  void enter_action() { ++action_depth_; }
  void leave_action() { --action_depth_; }
  [[nodiscard]] bool is_in_action() const { return action_depth_ > 0; }

  // database.cpp
  /// `otherwise` is the value for no row, or null.
  ir::Operand run_sql(const syntax::Expr& text, const syntax::Expr* otherwise, ir::Type type, Place place);
  /// Starts a round of a loop over rows, or jumps to its end.
  void take_row(const syntax::Counter& counter, Index has_rival, Label end, Place place);
  /// Copies the locals that a block may change, and gives the code that puts them back.
  std::vector<ir::Instruction> save_locals(const syntax::Stmt& block);
  /// Emits the way out of a database transaction that has ended early. It is empty where there can be none.
  std::function<void(Place)> unwind;

  bool may_be_in_transaction = false;  ///< Through a call.

 private:
  /// An expression being lowered, and where its value goes.
  struct Request {
    const syntax::Expr* expr;
    Index slot;        ///< The slot that should get the value if that saves a Move, or `no_index`.
    std::size_t mark;  ///< The temporaries taken since then are its operands.
  };

  ir::Operand evaluate(const syntax::Expr& expr, Index slot);
  Index result_slot(const Request& request);
  ir::Operand finish(const Request& request, ir::Op op, std::vector<ir::Operand> operands,
                     Index id = no_index);
  ir::Operand note(ir::Operand operand, Place place);
  std::vector<ir::Operand> values(std::span<const syntax::ExprPtr> expressions);
  [[nodiscard]] const Meaning& meaning(const syntax::Expr& expr) const { return (*checked_)[expr]; }

  static ir::Operand lower(const syntax::IntLiteral& node, const Request& request);
  static ir::Operand lower(const syntax::BoolLiteral& node, const Request& request);
  static ir::Operand lower(const syntax::NullLiteral& node, const Request& request);
  static ir::Operand lower(const syntax::StringLiteral& node, const Request& request);
  ir::Operand lower(const syntax::Name& node, const Request& request);
  ir::Operand lower(const syntax::Unary& node, const Request& request);
  ir::Operand lower(const syntax::Binary& node, const Request& request);
  ir::Operand lower(const syntax::Conditional& node, const Request& request);
  ir::Operand lower(const syntax::Increment& node, const Request& request);
  ir::Operand lower(const syntax::Member& node, const Request& request);
  ir::Operand lower(const syntax::Index& node, const Request& request);
  ir::Operand lower(const syntax::Call& node, const Request& request);
  ir::Operand lower(const syntax::Spawn& node, const Request& request);
  ir::Operand lower(const syntax::NewObject& node, const Request& request);
  ir::Operand lower(const syntax::NewArray& node, const Request& request);
  ir::Operand lower(const syntax::Braces& node, const Request& request);
  ir::Operand lower(const syntax::Choose& node, const Request& request);
  ir::Operand lower(const syntax::ChooseWhen& node, const Request& request);
  ir::Operand lower(const syntax::At& node, const Request& request);
  ir::Operand lower(const syntax::Quantifier& node, const Request& request);
  ir::Operand truth_value(const Request& request);
  void leave_if_failed(Place place);
  void branch(const syntax::Binary& connective, bool when, Label label);
  void branch(const syntax::Quantifier& quantifier, Place place, bool when, Label label);

  std::vector<ir::Operand> arguments(const syntax::Call& call, const Request& request);
  /// The result of an arithmetic instruction, as a constant or in a new temporary.
  ir::Operand compute(ir::Op op, ir::Operand left, ir::Operand right, ir::Type type, Place place);

  // domains.cpp
  /// A domain that has been evaluated. Its positions run from `low` up to `high`.
  struct Positions {
    ir::Operand low;
    ir::Operand high;
    bool includes_high = false;
    /// Puts the value at a position into a slot. It is empty if the positions are the values.
    std::function<void(ir::Operand, Index)> fetch;
    ir::Type type;  ///< Of a position: an `int`, or a symmetric id.
  };
  Positions positions_of(const syntax::Domain& domain);
  Positions cells_of(const syntax::Expr& array, const DomainMeaning& domain);
  Positions parts_of(ir::Operand collection, ir::Type type, Place place);
  Positions elements_of(const syntax::Domain& list, ir::Type type);
  void repeat(const Positions& positions, Index counter, Place place, bool rounds_are_actions,
              const std::function<void(Label)>& body);
  void choose(const syntax::Domain& domain, const Positions& positions, Index slot, Place place);

  // any_order.cpp
  /// A loop over a collection that has no order.
  struct Sweep {
    Place place;
    bool rounds_are_actions = false;
    /// Of `forall` and `exists`: where to go if the body of some round does not jump to the next.
    std::optional<Label> settled;
    ir::Type type;
    ir::Operand collection;
    Order order = Order::Each;
  };
  ir::Operand copy(ir::Operand operand, ir::Type type, Place place);
  ir::Operand goes_in_turn(Order order, Place place);
  /// `body` is given each element, and the label that starts the next round.
  void sweep(const Sweep& how, const std::function<void(ir::Operand, Label)>& body);
  void count_in_any_order(const syntax::Counter& counter, Sweep how, const std::function<void(Label)>& body);
  /// Evaluates `expr` into each cell whose indices start with those of `cell`.
  void fill_in_any_order(Path cell, const ir::Grid& grid, const syntax::Expr& expr);

  // values.cpp
  /// A value, or a part of one. Its operands are evaluated, but its location is not yet read.
  struct Inside {
    struct Step {
      ir::Type type;  ///< Of the record or collection that it goes into.
      ir::Operand key;
      bool is_key = false;  ///< If not, it is a position.
      Place place;
    };
    const syntax::Expr* whole = nullptr;
    std::optional<Path> place;
    ir::Operand value;  ///< Of a whole that has no place.
    std::vector<Step> steps;
  };
  /// The result of an instruction on a value of type `whole`, in a new temporary.
  ir::Operand operate(ir::Op op, ir::Type whole, std::vector<ir::Operand> operands, Place place);
  ir::Operand combine(syntax::BinaryOp op, ir::Type type, ir::Operand left, ir::Operand right, Place place);
  Inside inside(const syntax::Expr& expr);
  /// Reads the whole, and gives it and what each of so many steps leads to.
  std::vector<ir::Operand> descend(const Inside& part, const std::optional<Address>& where,
                                   std::size_t steps);
  ir::Operand read(const Inside& part);
  /// Reads the whole, and writes it back with what `fresh` makes of the part.
  void change(const Inside& part, bool needs_old, const std::function<ir::Operand(ir::Operand)>& fresh);
  ir::Operand read_part(const Request& request);
  void assign_part(const syntax::Assign& node, Place place);
  ir::Operand increment_part(const syntax::Increment& node, Place place);
  ir::Operand call_method(Method method, const syntax::Call& call, const Request& request);
  // channels.cpp
  [[nodiscard]] const ir::ChannelType& type_of(const Address& channel) const {
    return checked_->program.channel_types[checked_->program.variables[channel.variable].channel_type];
  }
  ir::Operand channel_operation(Builtin builtin, const syntax::Call& call, const Request& request);
  ir::Operand make_channel(const syntax::Call& call, const Request& request);
  ir::Operand ask(ir::Op op, const Address& channel, ir::Type type, bool is_case);
  /// The value of a domain that is a collection, or a channel.
  ir::Operand collection(const syntax::Domain& domain);
  void take_arm(const Arm& arm, std::span<const Arm> all, bool only_polls);
  void receive(const Arm& arm, bool only_polls);
  void read_message(const Arm& arm, ir::Operand position);
  void require_not_ready(const Arm& arm, Place place);

  // labels.cpp
  Address flag_of(Index variable, ir::Operand member, Place place);

  // places.cpp
  Path path(const syntax::Expr& expr);
  Address resolve(const Path& path);
  [[nodiscard]] const std::vector<Index>& dimensions(const Path& path) const;
  /// Of the array that a path is in, if ids index it; or else `no_index`.
  [[nodiscard]] Index grid_of(const Path& path) const;
  [[nodiscard]] Index own_slot(const Address& address) const;
  ir::Operand read(const Request& request);
  void load(const Address& address, Index slot);
  void store(const Address& address, ir::Operand operand);
  void update(const syntax::Expr& target, ir::Op op, const std::function<ir::Operand()>& operand,
              Place place);

  // operations.cpp
  ir::Operand operation(Builtin builtin, const syntax::Call& call, const Request& request);
  ir::Operand read_modify_write(ir::Op op, const syntax::Call& call, const Request& request);
  Index message(std::span<const syntax::ExprPtr> parts);
  void assertion(const syntax::Call& call);
  void retry_unless(const syntax::Call& call, Place place);
  void await(const syntax::Call& call, Place place);
  ir::Operand extremum(Builtin builtin, const syntax::Call& call, Place place);
  ir::Operand wait(const syntax::Call& call, const Request& request);
  void notify(ir::Op op, const syntax::Call& call, const Request& request);
  Address monitor(const syntax::Call& call, const Request& request);
  [[nodiscard]] Address condition_of(Address lock) const;

  const Checked* checked_;
  Builder* code_;
  Messages* messages_;
  bool noting_ = false;
  int action_depth_ = 0;
};

}  // namespace heddle::compiler
